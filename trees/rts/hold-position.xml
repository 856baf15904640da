<root BTCPP_format="4" main_tree_to_execute="hold-position">
  <BehaviorTree ID="hold-position" _description="Keep to the post, but not under fire that cannot be answered. Never ends.">
    <ReactiveFallback name="hold">
      <Sequence name="parting shot">
        <ScriptCondition name="gave up on one in range" code="ignored_in_range"/>
        <ForceFailure name="and carry on">
          <AttackNearest/>
        </ForceFailure>
      </Sequence>
      <ReactiveSequence name="take cover">
        <ScriptCondition name="shot from out of reach" code="outgunned"/>
        <StepOutOfRange/>
      </ReactiveSequence>
      <Sequence name="back to the post">
        <ScriptCondition name="off its post" code="from_post &gt; 1.25"/>
        <GoHome/>
      </Sequence>
      <Stand/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
