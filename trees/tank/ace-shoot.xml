<root BTCPP_format="4" main_tree_to_execute="ace-shoot">
  <BehaviorTree ID="ace-shoot" _description="Fire where the target cannot get away, and ask less the longer the gun waits. Never ends.">
    <ReactiveFallback name="shoot">
      <ReactiveSequence name="while reloading">
        <ScriptCondition name="far from loaded" code="reload_left > 15"/>
        <Script name="ask much again" code="least := 25.0"/>
        <ForceSuccess><AimAt name="follow the target" target="{target}"/></ForceSuccess>
        <Wait name="hold fire"/>
      </ReactiveSequence>
      <ReactiveSequence name="engage">
        <RunOnce><Script code="least := 25.0"/></RunOnce>
        <Script name="ask less" code="least := least > 3 ? least - 0.3 : least; worth := 0"/>
        <Throttle name="every third tick" msec="50">
          <WeighShot name="find the best line" target="{target}" mark="{mark}" shell="{shell}" best="{best}" worth="{worth}" alertness="4" thrift="8"/>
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
</root>
