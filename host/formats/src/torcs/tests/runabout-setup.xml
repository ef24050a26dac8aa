<?xml version="1.0" encoding="UTF-8"?>
<params name="runabout">
  <section name="Rear Wing"><attnum name="angle" unit="deg" val="6" min="0" max="90"/></section>
  <section name="Front Differential"><attnum name="ratio" val="4.5"/></section>
  <section name="Drivetrain"><attstr name="type" val="FWD"/></section>
  <section name="Engine"><attnum name="tickover" unit="rpm" val="1000"/></section>
  <section name="robot private">
    <attnum name="margin" unit="cm" val="50"/>
    <attstr name="plan" val="two stops"/>
  </section>
</params>
