<root BTCPP_format="4" main_tree_to_execute="shoot">
  <BehaviorTree ID="shoot" _description="Lead the nearest enemy in the open, and fire when the shot would hit. Never ends.">
    <ReactiveFallback name="work the gun">
      <ReactiveSequence name="engage">
        <NearestOpenEnemy name="nearest in the open" enemy="{target}" distance="{range}"/>
        <Script name="premium at short range" code="shell := range &lt; short_range ? 'best' : 'regular'"/>
        <AimAt name="lead it" target="{target}" shell="{shell}"/>
        <ReactiveFallback name="trigger">
          <ReactiveSequence name="take the shot">
            <ScriptCondition name="loaded" code="loaded"/>
            <ShotWouldHit name="it would hit" target="{target}" shell="{shell}" margin="{margin}"/>
            <Fire name="fire" shell="{shell}"/>
          </ReactiveSequence>
          <Wait name="hold fire"/>
        </ReactiveFallback>
      </ReactiveSequence>
      <ReactiveSequence name="wait for an opening">
        <NearestEnemy name="nearest behind cover" enemy="{target}"/>
        <AimAt name="keep the gun on it" target="{target}"/>
        <Wait name="hold fire"/>
      </ReactiveSequence>
      <Wait name="no target"/>
    </ReactiveFallback>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="shoot">
      <input_port name="short_range" default="500">Nearer than this many pixels, fire premium shells if there are any.</input_port>
      <input_port name="margin" default="20">How many pixels inside the target's outline a shot must pass.</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
