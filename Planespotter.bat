@echo off
rem Double-click to open Planespotter on Windows.
setlocal
rem The py launcher knows every installed Python; plain "python" may be a stub that opens the Store.
set "PYTHON="
for %%V in (3.14 3.13 3.12 3.11) do if not defined PYTHON py -%%V -c "" >nul 2>&1 && set "PYTHON=py -%%V"
if not defined PYTHON python -c "" >nul 2>&1 && set "PYTHON=python"
if not defined PYTHON (
  echo Planespotter needs Python 3.11 to 3.14. Install it from https://www.python.org/downloads/ and start again.
  pause
  exit /b 2
)
%PYTHON% "%~dp0start.py" %*
set "STATUS=%errorlevel%"
if not "%STATUS%"=="0" pause
exit /b %STATUS%
