@echo off
rem Runs Lathe from an unpacked release, with the JDK that JAVA_HOME names or else the one on the PATH.
rem Delayed expansion, which the registry can turn on, would take the exclamation marks out of file names.
setlocal DisableDelayedExpansion
set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
"%java%" "@%~dp0jvm-flags" %LATHE_JAVA_FLAGS% -cp "%~dp0..\lib\lathe.jar" dev.lathe.cli.Main %*
exit /b %ERRORLEVEL%
