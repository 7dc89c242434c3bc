@echo off
rem Runs Lathe from an unpacked release, with the JDK that JAVA_HOME names or else the one on the PATH.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" "@%~dp0jvm-flags" %LATHE_JAVA_FLAGS% -cp "%~dp0..\lib\lathe.jar" dev.lathe.cli.Main %*
exit /b %ERRORLEVEL%
