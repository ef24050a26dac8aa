{ A dragster driver for `race` that shifts up at a set engine speed.

  It takes over 6 s, and 5.57 s is possible. In second, third and fourth gear the engine answers
  only in every second, fourth and eighth phase. While the clutch is held the speed stands still,
  but the engine revs by 3 a step. }
library Racer;

{$mode objfpc}

uses RaceApi;

var
  ShiftPoint: UInt32;

{ Called once before each run. The values come in the order of Parameters below. }
function Create(Setup: PRaceSetup; State: PPointer): Int32; cdecl;
begin
  ShiftPoint := Trunc(PRaceValue(RaceItem(Setup^.values, 0))^.number);
  Result := RACE_OK;
end;

{ Called for each step of the countdown and the run. }
function Step(State: Pointer; Now: PRaceDragsterSituation; Buttons: PRaceDragsterControls): Int32; cdecl;
var
  CanShift: Boolean;
begin
  if Now^.step <= 0 then
  begin
    { Rev up, and hold the clutch so that releasing it in step 1 engages first gear. }
    Buttons^.throttle := Ord(Now^.step > -5);
    Buttons^.clutch := 1;
  end
  else
  begin
    { The engine blows at 32, and can rise by 3 in a step. Releasing the clutch shifts up. }
    CanShift := (Now^.gear in [1..3]) and (Now^.clutch = 0);
    Buttons^.throttle := Ord(Now^.engine_speed <= 28);
    Buttons^.clutch := Ord(CanShift and (Now^.engine_speed >= ShiftPoint));
  end;
  Result := RACE_OK;
end;

function GetExtension(Id: PAnsiChar): Pointer; cdecl;
const
  Dragster: TRaceDragster = (size: SizeOf(TRaceDragster); reserved: 0; step: @Step);
begin
  if AnsiString(Id) = 'race.dragster/1' then Result := @Dragster else Result := nil;
end;

const
  Parameters: array[0..0] of TRaceParameter = (
    (name: 'shift'; help: 'The engine speed to shift at'; preset: 27; min: 1; max: 29;
     kind: RACE_PARAMETER_NUMBER; reserved: 0)
  );
  Driver: TRaceDriver = (
    size: SizeOf(TRaceDriver);
    abi_version: RACE_ABI_VERSION;
    name: 'example';
    author: nil;
    description: 'Dragster: shifts up at a set engine speed';
    flags: 0;
    colour: 0;
    parameters: (items: @Parameters; count: Length(Parameters); stride: SizeOf(TRaceParameter));
    create: @Create;
    drive: nil;
    destroy: nil;
    get_extension: @GetExtension
  );

function Entry: PRaceDriver; cdecl;
begin
  Result := @Driver;
end;

exports Entry name RACE_ENTRY;

end.
