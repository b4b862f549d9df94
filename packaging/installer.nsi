; The installer for Windows. packaging/windows defines VERSION, and NAME as the folder that holds the files.
; It installs for one user, so it needs no administrator.

Unicode true
; A 64-bit installer also runs where there is no 32-bit support. Only some builds of NSIS can make one.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "lifelens"
OutFile "${NAME}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\lifelens"

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define APP_PATH "Software\Microsoft\Windows\CurrentVersion\App Paths\lifelens.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\lifelens"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation

!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\lifelens.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro EachExtension action
  !insertmacro ${action} .lifelens lifelens.Project
  !insertmacro ${action} .rle lifelens.Pattern
  !insertmacro ${action} .cells lifelens.Pattern
  !insertmacro ${action} .mc lifelens.Pattern
  !insertmacro ${action} .lif lifelens.Pattern
  !insertmacro ${action} .life lifelens.Pattern
  !insertmacro ${action} .mcl lifelens.Pattern
!macroend

!macro AddType type description
  WriteRegStr HKCU "${CLASSES}\${type}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${type}\DefaultIcon" "" "$INSTDIR\lifelens.exe,0"
  WriteRegStr HKCU "${CLASSES}\${type}\shell\open\command" "" '"$INSTDIR\lifelens.exe" "%1"'
!macroend

; lifelens is always offered under "Open with". It becomes the default only where no other program is.
!macro Claim extension type
  WriteRegStr HKCU "${CLASSES}\${extension}\OpenWithProgids" "${type}" ""
  ReadRegStr $0 HKCR "${extension}" ""
  ${If} $0 == ""
    WriteRegStr HKCU "${CLASSES}\${extension}" "" "${type}"
  ${EndIf}
!macroend

!macro Release extension type
  DeleteRegValue HKCU "${CLASSES}\${extension}\OpenWithProgids" "${type}"
  ReadRegStr $0 HKCU "${CLASSES}\${extension}" ""
  ${If} $0 == "${type}"
    DeleteRegValue HKCU "${CLASSES}\${extension}" ""
  ${EndIf}
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}"
!macroend

; This is SHCNE_ASSOCCHANGED, which has Explorer show the new icons.
!macro TellExplorer
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "lifelens needs a 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  SetOutPath "$INSTDIR"
  File "${NAME}\lifelens.exe" "${NAME}\lifelens.com" "${NAME}\Licences.txt"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\lifelens.lnk" "$INSTDIR\lifelens.exe"
  WriteRegStr HKCU "${APP_PATH}" "" "$INSTDIR\lifelens.exe"

  !insertmacro AddType lifelens.Project "lifelens project"
  !insertmacro AddType lifelens.Pattern "Life pattern"
  !insertmacro EachExtension Claim
  !insertmacro TellExplorer

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "lifelens"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "$INSTDIR\lifelens.exe"
  WriteRegStr HKCU "${UNINSTALL}" Publisher "The lifelens authors"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

; Only what was installed is removed. The user's settings and autosaves stay, and so does any other file in the folder.
Section Uninstall
  Delete "$INSTDIR\lifelens.exe"
  ${If} ${FileExists} "$INSTDIR\lifelens.exe"
    MessageBox MB_ICONSTOP "lifelens is still open. Close it, and uninstall again." /SD IDOK
    Abort
  ${EndIf}
  Delete "$INSTDIR\lifelens.com"
  Delete "$INSTDIR\Licences.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\lifelens.lnk"

  !insertmacro EachExtension Release
  DeleteRegKey HKCU "${CLASSES}\lifelens.Project"
  DeleteRegKey HKCU "${CLASSES}\lifelens.Pattern"
  DeleteRegKey HKCU "${APP_PATH}"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro TellExplorer
SectionEnd
