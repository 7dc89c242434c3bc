/** The harness for tests that are files, and what all tests need to run Lathe and outside tools. */
package dev.lathe.testing;
