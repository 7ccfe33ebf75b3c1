; Agents keep skillscope.exe running as their MCP server, and Windows neither overwrites nor deletes a program that runs.
; It does let one be renamed. So those servers go on until their agents end, and the next start takes the new program.
!macro SKILLSCOPE_CLEAR_COMMAND_LINE
  Delete "$INSTDIR\skillscope-*.old"
  Delete "$INSTDIR\skillscope.exe"
  ${If} ${FileExists} "$INSTDIR\skillscope.exe"
    Push $0
    System::Call "kernel32::GetTickCount() i .r0"
    Rename "$INSTDIR\skillscope.exe" "$INSTDIR\skillscope-$0.old"
    Pop $0
  ${EndIf}
  ClearErrors
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro SKILLSCOPE_CLEAR_COMMAND_LINE
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro SKILLSCOPE_CLEAR_COMMAND_LINE
!macroend
