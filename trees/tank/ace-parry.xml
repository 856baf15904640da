<root BTCPP_format="4" main_tree_to_execute="ace-parry">
  <BehaviorTree ID="ace-parry" _description="Shoot down a shell that no course escapes. Fails when there is no need, or no time.">
    <ReactiveSequence name="parry">
      <ShellUnavoidable name="a shell will hit" course="{course}" shell="{shell}" least="15"/>
      <ReactiveFallback name="meet it">
        <ReactiveSequence name="shoot it down">
          <ShotWouldStop name="the gun is on it" shell="{shell}"/>
          <Fire name="fire"/>
        </ReactiveSequence>
        <ReactiveSequence name="bring the gun round">
          <MeetingPoint name="there is time" shell="{shell}" mark="{mark}"/>
          <LayGun name="lay the gun" mark="{mark}"/>
          <Wait name="hold fire"/>
        </ReactiveSequence>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>
</root>
