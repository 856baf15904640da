<root BTCPP_format="4" main_tree_to_execute="ace-deny">
  <BehaviorTree ID="ace-deny" _description="Destroy a bonus that an enemy needs and would get first. Fails when there is none.">
    <ReactiveSequence name="deny a bonus">
      <ScriptCondition name="no crowd, nearly loaded" code="enemies_alive &lt;= friends_alive + 1 &amp;&amp; reload_left &lt; 60"/>
      <Throttle name="five times a second" msec="200">
        <BonusAtStake name="an enemy will get one" bonus="{bonus}" need="45" within="150"/>
      </Throttle>
      <BonusUnclaimed name="nobody has shot it" bonus="{bonus}"/>
      <LayGun name="lay the gun on it" mark="{bonus}"/>
      <ReactiveFallback name="trigger">
        <ReactiveSequence name="take the shot">
          <GunIsOn name="it would hit" bonus="{bonus}"/>
          <RecoilIsSafe name="the kick spoils no dodge" course="{course}"/>
          <Fire name="fire"/>
        </ReactiveSequence>
        <Wait name="hold fire"/>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>
</root>
