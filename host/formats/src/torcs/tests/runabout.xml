<?xml version="1.0" encoding="UTF-8"?>
<params name="runabout">
  <section name="Car">
    <attstr name="category" val="club-runabouts"/>
    <attnum name="mass" unit="kg" val="900" min="700" max="1000"/>
    <attnum name="front-rear weight repartition" val="0.6"/>
  </section>
  <section name="Front Axle"><attnum name="xpos" val="1.25"/></section>
  <section name="Rear Axle"><attnum name="xpos" val="-1.25"/></section>
  <section name="Drivetrain"><attstr name="type" val="FWD"/></section>
  <section name="Front Differential"><attnum name="ratio" val="4" min="3" max="9"/></section>
  <section name="Rear Wing"><attnum name="angle" unit="deg" val="14" min="0" max="30"/></section>
  <section name="Engine">
    <attnum name="tickover" unit="rpm" val="1000"/>
    <attnum name="revs limiter" unit="rpm" val="6000"/>
    <attnum name="revs maxi" unit="rpm" val="7000"/>
    <section name="data points">
      <section name="1"><attnum name="rpm" unit="rpm" val="0"/><attnum name="Tq" val="80"/></section>
      <section name="2"><attnum name="rpm" unit="rpm" val="7000"/><attnum name="Tq" val="150"/></section>
    </section>
  </section>
  <section name="Gearbox">
    <section name="gears">
      <section name="1"><attnum name="ratio" val="3.5"/></section>
      <section name="3"><attnum name="ratio" val="0"/></section>
    </section>
  </section>
</params>
