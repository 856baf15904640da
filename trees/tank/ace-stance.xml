<root BTCPP_format="4" main_tree_to_execute="ace-stance">
  <BehaviorTree ID="ace-stance" _description="Say what a point of harm taken costs, where a point of harm done is worth 1.">
    <Fallback name="how careful to be">
      <ScriptCondition name="behind, and time is short" code="score_lead &lt;= 0 &amp;&amp; tick >= 3800" _onSuccess="caution := 0.6"/>
      <ScriptCondition name="two hits from death" code="hits_to_die &lt;= 2" _onSuccess="caution := 3.5"/>
      <ScriptCondition name="three hits from death" code="hits_to_die == 3" _onSuccess="caution := 2.3"/>
      <ScriptCondition name="in a crowd" code="enemies_alive > friends_alive + 2" _onSuccess="caution := 1.5"/>
      <ScriptCondition name="ahead" code="score_lead > 30" _onSuccess="caution := 1.5"/>
      <Script name="an even fight" code="caution := 1.0"/>
    </Fallback>
  </BehaviorTree>
</root>
