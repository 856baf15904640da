<root BTCPP_format="4" main_tree_to_execute="ace-shoot">
  <BehaviorTree ID="ace-shoot" _description="Fire where the target cannot get away, and ask less the longer the gun waits. Never ends.">
    <ReactiveFallback name="shoot">
      <ReactiveSequence name="while reloading">
        <ScriptCondition name="far from loaded" code="reload_left > 15"/>
        <Script name="start waiting afresh" code="waited := 0"/>
        <ForceSuccess name="even out of range"><AimAt name="follow the target" target="{target}"/></ForceSuccess>
        <Wait name="hold fire"/>
      </ReactiveSequence>
      <ReactiveSequence name="engage">
        <Script name="ask less as it waits" code="waited += 1; least := waited &lt; 74 ? 25 - 0.3 * waited : 3.0"/>
        <Script name="trust only a fresh weighing" code="worth := 0.0"/>
        <Throttle name="every third tick" msec="50">
          <WeighShot name="find the best line" target="{target}" mark="{mark}" shell="{shell}" best="{best}" worth="{worth}" alertness="4" thrift="10"/>
        </Throttle>
        <LayGun name="lay the gun on it" mark="{mark}"/>
        <ReactiveFallback name="trigger">
          <ReactiveSequence name="take the shot">
            <ScriptCondition name="it is worth a shell" code="loaded &amp;&amp; worth >= least &amp;&amp; worth >= 0.8 * best"/>
            <RecoilIsSafe name="the kick spoils no dodge" course="{course}" shell="{shell}"/>
            <Fire name="fire" shell="{shell}"/>
          </ReactiveSequence>
          <Wait name="hold fire"/>
        </ReactiveFallback>
      </ReactiveSequence>
    </ReactiveFallback>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="ace-shoot">
      <input_port name="target">The enemy to shoot at.</input_port>
      <input_port name="course">The course that the recoil must not spoil.</input_port>
      <inout_port name="waited" default="0">The ticks for which the gun has been nearly loaded.</inout_port>
    </SubTree>
  </TreeNodesModel>
</root>
