{ A driver for `race` that takes a car with pedals along the centre line and slows for the turns.

  Units are SI, and whatever is sideways is positive to the left. raceapi.pas describes all that a
  driver sees. Each car gets its own copy of the library, so global variables are safe. }
library Racer;

{$mode objfpc}
{$minfpconstprec 64}

uses Math, RaceApi;

var
  Track: PRaceTrack;
  Car: PRaceCar;
  Grip: Double; { the acceleration that it corners and brakes with, m/s² }

{ The highest speed from which it can slow for every turn in the next 600 m, m/s. }
function SafeSpeed(const Now: TRaceSituation): Double;
var
  Segment: PRaceSegment;
  Limit, Start, Radius: Double;
begin
  Segment := RaceItem(Track^.segments, Now.segment);
  Start := Now.to_end - Segment^.length - 0.3 * Now.speed;
  Limit := 1e6; { a speed squared }
  while Start < 600 do
  begin
    Radius := 1 / Max(Abs(Segment^.curvature), Double(1e-4));
    Limit := Min(Limit, Grip * Segment^.friction * (Radius + 2 * Max(Start, 0.0)));
    Start := Start + Segment^.length;
    Segment := RaceItem(Track^.segments, Segment^.next);
  end;
  Result := Sqrt(Limit);
end;

{ Called once before the start. The values come in the order of Parameters below. }
function Create(Setup: PRaceSetup; State: PPointer): Int32; cdecl;
begin
  Track := Setup^.track;
  Car := Setup^.car;
  Grip := PRaceValue(RaceItem(Setup^.values, 0))^.number * Car^.grip * Car^.gravity;
  Result := RACE_OK;
end;

{ Called every tick. }
function Drive(State: Pointer; Now: PRaceSituation; Controls: PRaceControls): Int32; cdecl;
var
  Speed, Back, Curvature, Wheelbase, Angle, Slip, Pedal: Double;
begin
  { The curvature that follows the turn and returns to the centre line, 1/m. }
  Speed := Max(Now^.speed, 8.0);
  Back := EnsureRange(Now^.offset, -2.0, 2.0) + 2 * Now^.lateral_speed;
  Curvature := Now^.ahead[0].curvature - Back / Sqr(Speed);

  { Point the wheels along it, and further while the nose turns too slowly. That also steers
    into a slide. }
  Wheelbase := Car^.axle_distance[0] + Car^.axle_distance[1];
  Angle := Wheelbase * Curvature + 0.3 * (Now^.speed * Curvature - Now^.yaw_rate);
  Controls^.steer := Angle / Car^.steer_lock;

  { There is no traction control or anti-lock, so ease the pedals while a wheel slips. }
  Slip := Max(Abs(Now^.wheel_speed[0] - Now^.speed), Abs(Now^.wheel_speed[1] - Now^.speed));
  Pedal := EnsureRange(0.5 * (SafeSpeed(Now^) - Now^.speed), -1.0, 1.0);
  Pedal := Pedal * EnsureRange(1.2 - Slip / (0.5 + 0.04 * Speed), 0.2, 1.0);
  Controls^.throttle := Max(Pedal, 0.0);
  Controls^.brake := Max(-Pedal, 0.0);

  { The car works its own clutch and gears. }
  Controls^.gear := 1;
  Controls^.auto_clutch := 1;
  Controls^.auto_gearbox := 1;
  Controls^.starter := 1;
  Result := RACE_OK;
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
    description: 'Takes a car with pedals along the centre line';
    flags: RACE_DRIVES_ENGINE_CAR;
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
