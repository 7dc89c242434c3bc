package dev.lathe.generator;

/**
 * A piece of generated Java.
 *
 * @param type the Java for a register's type, which can be evaluated before anything is built
 */
record Expression(String java, Sort sort, String type) {
    static final String ROOT_TYPE = "type";

    Expression(String java, Sort sort) {
        this(java, sort, ROOT_TYPE);
    }
}
