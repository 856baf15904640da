<root BTCPP_format="4" main_tree_to_execute="ace-stance">
  <BehaviorTree ID="ace-stance" _description="Say what a point of harm taken costs, where a point of harm done is worth 1.">
    <Fallback name="how careful to be">
      <Script name="behind, and time is short" _failureIf="score_lead > 0 || tick &lt; 3800" code="caution := 0.6"/>
      <Script name="two hits from death" _failureIf="hits_to_die > 2" code="caution := 2.2"/>
      <Script name="three hits from death" _failureIf="hits_to_die > 3" code="caution := 1.5"/>
      <Script name="in a crowd" _failureIf="enemies_alive &lt;= friends_alive + 2" code="caution := 1.2"/>
      <Script name="an even fight" code="caution := 1.0"/>
    </Fallback>
  </BehaviorTree>
</root>
