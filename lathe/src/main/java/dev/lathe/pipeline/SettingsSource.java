package dev.lathe.pipeline;

/** Gives the settings of a compiler. The exported compiler implements it, without showing that it does. */
public interface SettingsSource {
    Settings settings(Settings.Format format, boolean inProcess);
}
