<?xml version="1.0" encoding="UTF-8"?>
<params name="torcs-car">
  <section name="Car">
    <attnum name="mass" val="1100"/>
    <attnum name="body length" val="4.2"/>
    <attnum name="body width" val="1.8"/>
    <attnum name="GC height" val="0.3"/>
    <attnum name="front-rear weight repartition" val="0.54"/>
    <attnum name="mass repartition coefficient" val="0.8"/>
    <attnum name="initial fuel" val="30"/>
  </section>
  <section name="Aerodynamics">
    <attnum name="Cx" val="0.36"/>
    <attnum name="front area" val="2"/>
    <attnum name="front Clift" val="0.2"/>
    <attnum name="rear Clift" val="0.25"/>
  </section>
  <section name="Rear Wing">
    <attnum name="area" val="0.5"/>
    <attnum name="angle" unit="deg" val="10"/>
    <attnum name="xpos" val="-1.9"/>
    <attnum name="zpos" val="0.7"/>
  </section>
  <section name="Engine">
    <attnum name="tickover" unit="rpm" val="1000"/>
    <attnum name="revs limiter" unit="rpm" val="7500"/>
    <attnum name="revs maxi" unit="rpm" val="8000"/>
    <attnum name="fuel cons factor" val="1.1"/>
    <section name="data points">
      <section name="1"><attnum name="rpm" unit="rpm" val="1500"/><attnum name="Tq" val="200"/></section>
      <section name="2"><attnum name="rpm" unit="rpm" val="5000"/><attnum name="Tq" val="380"/></section>
      <section name="3"><attnum name="rpm" unit="rpm" val="8000"/><attnum name="Tq" val="300"/></section>
    </section>
  </section>
  <section name="Gearbox">
    <attnum name="shift time" val="0.1"/>
    <section name="gears">
      <section name="r"><attnum name="ratio" val="-3"/><attnum name="efficiency" val="0.95"/></section>
      <section name="1"><attnum name="ratio" val="3"/><attnum name="efficiency" val="0.95"/></section>
      <section name="2"><attnum name="ratio" val="2"/><attnum name="efficiency" val="0.95"/></section>
      <section name="3"><attnum name="ratio" val="1.4"/><attnum name="efficiency" val="0.95"/></section>
      <section name="4"><attnum name="ratio" val="1.1"/><attnum name="efficiency" val="0.95"/></section>
    </section>
  </section>
  <section name="Drivetrain"><attstr name="type" val="4WD"/></section>
  <section name="Central Differential">
    <attstr name="type" val="VISCOUS COUPLER"/>
    <attnum name="ratio" val="4.2"/>
    <attnum name="min torque bias" val="0.3"/>
  </section>
  <section name="Front Differential"><attstr name="type" val="FREE"/></section>
  <section name="Rear Differential"><attstr name="type" val="LIMITED SLIP"/></section>
  <section name="Steer">
    <attnum name="steer lock" unit="deg" val="25"/>
    <attnum name="max steer speed" unit="deg" val="300"/>
  </section>
  <section name="Brake System">
    <attnum name="max pressure" unit="MPa" val="20"/>
    <attnum name="front-rear brake repartition" val="0.65"/>
  </section>
  <section name="Front Axle"><attnum name="xpos" val="1.3"/></section>
  <section name="Rear Axle">
    <attnum name="xpos" val="-1.25"/>
    <attnum name="spring" val="30000"/>
    <attnum name="suspension course" val="0.11"/>
  </section>
  <section name="Front Anti-Roll Bar"><attnum name="spring" val="15000"/></section>
  <section name="Front Right Wheel">
    <attnum name="ypos" val="-0.75"/>
    <attnum name="rim diameter" unit="in" val="17"/>
    <attnum name="tire width" unit="mm" val="230"/>
    <attnum name="tire height-width ratio" val="0.45"/>
    <attnum name="mu" val="1.5"/>
    <attnum name="ride height" unit="mm" val="110"/>
    <attnum name="camber" unit="deg" val="-2"/>
    <attnum name="toe" unit="deg" val="0.2"/>
  </section>
  <section name="Front Right Suspension">
    <attnum name="spring" val="45000"/>
    <attnum name="bellcrank" val="1.1"/>
    <attnum name="packers" val="0.06"/>
    <attnum name="suspension course" val="0.2"/>
    <attnum name="slow bump" val="3000"/>
    <attnum name="fast bump" val="1200"/>
    <attnum name="slow rebound" val="4000"/>
  </section>
  <section name="Front Left Wheel">
    <attnum name="ypos" val="0.75"/>
    <attnum name="rim diameter" unit="in" val="17"/>
    <attnum name="tire width" unit="mm" val="230"/>
    <attnum name="tire height-width ratio" val="0.45"/>
    <attnum name="mu" val="1.5"/>
    <attnum name="ride height" unit="mm" val="110"/>
    <attnum name="camber" unit="deg" val="-2"/>
    <attnum name="toe" unit="deg" val="-0.2"/>
  </section>
  <section name="Front Left Suspension">
    <attnum name="spring" val="45000"/>
    <attnum name="bellcrank" val="1.1"/>
    <attnum name="packers" val="0.06"/>
    <attnum name="suspension course" val="0.2"/>
    <attnum name="slow bump" val="3000"/>
    <attnum name="fast bump" val="1200"/>
    <attnum name="slow rebound" val="4000"/>
  </section>
  <section name="Rear Right Wheel">
    <attnum name="ypos" val="-0.75"/>
    <attnum name="rim diameter" unit="in" val="17"/>
    <attnum name="tire width" unit="mm" val="230"/>
    <attnum name="tire height-width ratio" val="0.45"/>
    <attnum name="mu" val="1.5"/>
    <attnum name="ride height" unit="mm" val="110"/>
    <attnum name="camber" unit="deg" val="-2"/>
    <attnum name="toe" unit="deg" val="0.2"/>
  </section>
  <section name="Rear Right Suspension">
    <attnum name="spring" val="45000"/>
    <attnum name="bellcrank" val="1.1"/>
    <attnum name="packers" val="0.06"/>
    <attnum name="suspension course" val="0.2"/>
    <attnum name="slow bump" val="3000"/>
    <attnum name="fast bump" val="1200"/>
    <attnum name="slow rebound" val="4000"/>
  </section>
  <section name="Rear Left Wheel">
    <attnum name="ypos" val="0.75"/>
    <attnum name="rim diameter" unit="in" val="17"/>
    <attnum name="tire width" unit="mm" val="230"/>
    <attnum name="tire height-width ratio" val="0.45"/>
    <attnum name="mu" val="1.5"/>
    <attnum name="ride height" unit="mm" val="110"/>
    <attnum name="camber" unit="deg" val="-2"/>
    <attnum name="toe" unit="deg" val="-0.2"/>
  </section>
  <section name="Rear Left Suspension">
    <attnum name="spring" val="45000"/>
    <attnum name="bellcrank" val="1.1"/>
    <attnum name="packers" val="0.06"/>
    <attnum name="suspension course" val="0.2"/>
    <attnum name="slow bump" val="3000"/>
    <attnum name="fast bump" val="1200"/>
    <attnum name="slow rebound" val="4000"/>
  </section>
</params>
