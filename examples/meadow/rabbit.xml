<root BTCPP_format="4">
  <BehaviorTree ID="rabbit" _description="Graze until a fox comes.">
    <ReactiveFallback name="rabbit">
      <ReactiveSequence name="flee">
        <Near kind="fox" distance="90"/>
        <Run kind="fox" direction="from"/>
      </ReactiveSequence>
      <Run name="graze" kind="clover"/>
      <Roam/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
