{ A driver for `race` that follows the centre line and slows for the turns.

  Units are SI, and whatever is sideways is positive to the left. raceapi.pas describes all that a
  driver sees. Each car gets its own copy of the library, so global variables are safe. }
library Racer;

{$mode objfpc}
{$minfpconstprec 64}

uses Math, RaceApi;

var
  Track: PRaceTrack;
  Grip: Double; { the acceleration that it corners and brakes with, m/s² }

{ The highest speed from which it can slow for every turn ahead, m/s. }
function SafeSpeed(const Now: TRaceSituation): Double;
var
  Segment: PRaceSegment;
  Limit, Distance: Double;
begin
  Segment := RaceItem(Track^.segments, Now.segment);
  Limit := Grip / Max(Abs(Segment^.curvature), Double(1e-4)); { a speed squared }
  Distance := Now.to_end;
  while 2 * Grip * Distance < Limit do
  begin
    Segment := RaceItem(Track^.segments, Segment^.next);
    Limit := Min(Limit, Grip / Max(Abs(Segment^.curvature), Double(1e-4)) + 2 * Grip * Distance);
    Distance := Distance + Segment^.length;
  end;
  Result := Sqrt(Limit);
end;

{ Called once before the start. The values come in the order of Parameters below. }
function Create(Setup: PRaceSetup; State: PPointer): Int32; cdecl;
begin
  Track := Setup^.track;
  Grip := PRaceValue(RaceItem(Setup^.values, 0))^.number * Setup^.car^.grip * Setup^.car^.gravity;
  Result := RACE_OK;
end;

{ Called every tick. }
function Drive(State: Pointer; Now: PRaceSituation; Controls: PRaceControls): Int32; cdecl;
var
  Turning, Sideways: Double;
begin
  Result := RACE_OK;
  if Now^.forward_speed < 0 then
  begin
    Controls^.vc := -5; { going the wrong way: reverse }
    Exit;
  end;
  { The sideways acceleration that follows the turn and returns to the centre line, m/s². }
  Turning := Sqr(Now^.speed) * Now^.ahead[0].curvature;
  Sideways := Turning - EnsureRange(Now^.offset, -5.0, 5.0) - 2 * Now^.lateral_speed;

  { The tyres push the way that they slip: alpha points the nose off the path to make them slip
    sideways, and vc turns the tread faster or slower than the ground. }
  Controls^.alpha := EnsureRange(Sideways / 10, -1.5, 1.5) / Max(Now^.speed, 5.0);
  Controls^.vc := Now^.speed + EnsureRange(SafeSpeed(Now^) - Now^.speed, -1.0, 0.5);
end;

const
  Parameters: array[0..0] of TRaceParameter = (
    (name: 'grip'; help: 'The share of the grip to use'; preset: 0.55; min: 0.1; max: 1;
     kind: RACE_PARAMETER_NUMBER; reserved: 0)
  );
  Driver: TRaceDriver = (
    size: SizeOf(TRaceDriver);
    abi_version: RACE_ABI_VERSION;
    name: 'example';
    author: nil;
    description: 'Follows the centre line and slows for the turns';
    flags: RACE_DRIVES_POINT_MASS;
    colour: 0;
    parameters: (items: @Parameters; count: Length(Parameters); stride: SizeOf(TRaceParameter));
    create: @Create;
    drive: @Drive;
    destroy: nil;
    get_extension: nil
  );

function Entry: PRaceDriver; cdecl;
begin
  Result := @Driver;
end;

exports Entry name RACE_ENTRY;

end.
