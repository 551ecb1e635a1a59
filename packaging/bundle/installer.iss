; UNTESTED: the Windows installer, for Inno Setup 6. After building the bundle, run
;   iscc /DVersion=0.1.0 packaging\bundle\installer.iss

[Setup]
AppId=org.veilmatch.Veilmatch
AppName=Veilmatch
AppVersion={#Version}
DefaultDirName={autopf}\Veilmatch
DisableProgramGroupPage=yes
; Stewards rarely have administrator rights.
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
LicenseFile=..\..\LICENSE
UninstallDisplayIcon={app}\veilmatch-window.exe
OutputDir=..\..\dist
OutputBaseFilename=veilmatch-{#Version}-setup

[InstallDelete]
; An upgrade starts clean: an earlier version's modules and libraries would be loaded beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"; Check: IsUpgrade

[Files]
Source: "..\..\dist\veilmatch\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Veilmatch"; Filename: "{app}\veilmatch-window.exe"

[Run]
Filename: "{app}\veilmatch-window.exe"; Description: "Open Veilmatch"; Flags: postinstall nowait skipifsilent

[UninstallDelete]
; Compiled kernels are cached here.
Type: filesandordirs; Name: "{app}\_internal"

[Code]
function IsUpgrade: Boolean;
begin
  Result := FileExists(ExpandConstant('{app}\veilmatch.exe'));
end;
