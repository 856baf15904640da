<root BTCPP_format="4" main_tree_to_execute="ace-drive">
  <BehaviorTree ID="ace-drive" _description="Follow the cheapest of many track plans, and search again when it no longer holds. Never ends.">
    <ReactiveSequence name="drive">
      <Fallback name="have a course">
        <CourseHolds name="the last one holds" course="{course}" ticks="12" under_fire="8"/>
        <Sequence name="search">
          <DraftCourses name="draft plans" course="{course}" options="{options}"/>
          <AvoidShells name="dodge" options="{options}" weight="3" margin="6"/>
          <AvoidGuns name="stand side-on" options="{options}" weight="2.4" walls="5"/>
          <AvoidBumps name="keep clear" options="{options}" weight="15"/>
          <HeadFor name="near the goal" options="{options}" goal="{goal}" weight="{haste}"/>
          <Script name="a fixed gun needs the hull" code="aiming := turret_arc == 180 ? 15 : 120"/>
          <HelpTurret name="help the turret" options="{options}" target="{target}" weight="{aiming}"/>
          <SeekShot name="step in to fire, if bold" _skipIf="caution > 1" options="{options}" target="{target}" weight="0.5"/>
          <ChooseCourse name="take the cheapest" options="{options}" course="{course}"/>
        </Sequence>
      </Fallback>
      <FollowCourse name="follow it" course="{course}"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
