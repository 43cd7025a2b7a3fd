@echo off
rem Starts kaiseki on a free port of this computer, and opens its page.
title kaiseki
if not exist "%~dp0kaiseki.exe" goto packed
if not exist "%~dp0dictionaries" mkdir "%~dp0dictionaries"
"%~dp0kaiseki.exe" serve --open --listen 127.0.0.1:0 --dictionaries "%~dp0dictionaries" %*
if not errorlevel 1 exit /b 0
chcp 65001 >nul
echo.
type "%~dp0dictionaries\README.txt"
pause
exit /b 1

:packed
echo kaiseki.exe is not beside this file. Unpack the whole zip file first (right-click it, Extract All).
pause
exit /b 1
