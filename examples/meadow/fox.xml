<root BTCPP_format="4">
  <BehaviorTree ID="fox" _description="Hunt in short bursts.">
    <ReactiveFallback name="fox">
      <ReactiveSequence name="hunt">
        <Near kind="rabbit" distance="140"/>
        <Timeout msec="2000">
          <Run kind="rabbit"/>
        </Timeout>
      </ReactiveSequence>
      <Roam/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
