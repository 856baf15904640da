<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <TreeNodesModel>
    <Decorator ID="Cooldown">
      <input_port name="msec" type="double">Milliseconds of game time.</input_port>
      <input_port name="starts" type="std::string" default="on_end">When the child ends or is halted, only when it succeeds, or as soon as it starts.</input_port>
      <input_port name="reset" type="std::string" default="never">`on_leave` forgets the cooldown once a tick passes without reaching this node.</input_port>
      <MetadataFields><Metadata description="After its child has run, fails for a while without ticking it. The time passes whether it is ticked or not."/></MetadataFields>
    </Decorator>
    <Decorator ID="Limit">
      <input_port name="count" type="int">How many starts it allows.</input_port>
      <input_port name="reset" type="std::string" default="never">`on_leave` starts the count again once a tick passes without reaching this node.</input_port>
      <MetadataFields><Metadata description="Lets its child start only so many times, and then fails without ticking it."/></MetadataFields>
    </Decorator>
    <Decorator ID="Throttle">
      <input_port name="msec" type="double">Milliseconds of game time.</input_port>
      <MetadataFields><Metadata description="Ticks its child at once and then only every so often, and repeats the last result in between.&#10;&#10;Each agent has its own phase, so a crowd does not think on the same tick."/></MetadataFields>
    </Decorator>
    <Control ID="Race">
      <MetadataFields><Metadata description="Ticks all its children on each tick. The first to end gives the result, and the rest are halted."/></MetadataFields>
    </Control>
    <Control ID="RandomFallback">
      <MetadataFields><Metadata description="A Fallback that tries its children in a random order, which it draws at each start from the agent's stream.&#10;&#10;A child's `_weight` is a script, 1 by default. A child of weight 0 is not tried."/></MetadataFields>
    </Control>
    <Control ID="UtilityFallback">
      <input_port name="hysteresis" type="double" default="0">Added to the score of the running child, so that a close rival does not take over.</input_port>
      <MetadataFields><Metadata description="A ReactiveFallback that tries its children from the highest score down, and scores them on every tick.&#10;&#10;A child's `_score` is a script, 0 by default. Of equal scores the earlier child comes first."/></MetadataFields>
    </Control>
    <Decorator ID="FailureIsSuccess">
      <MetadataFields><Metadata description="The same as ForceSuccess."/></MetadataFields>
    </Decorator>
    <Decorator ID="SuccessIsFailure">
      <MetadataFields><Metadata description="The same as ForceFailure."/></MetadataFields>
    </Decorator>
    <Decorator ID="PassThrough">
      <MetadataFields><Metadata description="Gives its child's result."/></MetadataFields>
    </Decorator>
    <Decorator ID="Count">
      <MetadataFields><Metadata description="Gives its child's result. py_trees also counts the results, for display."/></MetadataFields>
    </Decorator>
    <Decorator ID="RunningIsSuccess">
      <MetadataFields><Metadata description="Gives SUCCESS where its child gives RUNNING. The child is then halted."/></MetadataFields>
    </Decorator>
    <Decorator ID="SuccessIsRunning">
      <MetadataFields><Metadata description="Gives RUNNING where its child gives SUCCESS."/></MetadataFields>
    </Decorator>
    <Decorator ID="RunningIsFailure">
      <MetadataFields><Metadata description="Gives FAILURE where its child gives RUNNING. The child is then halted."/></MetadataFields>
    </Decorator>
    <Decorator ID="FailureIsRunning">
      <MetadataFields><Metadata description="Gives RUNNING where its child gives FAILURE."/></MetadataFields>
    </Decorator>
    <Decorator ID="Retry">
      <input_port name="num_failures" type="int">How many failures make it fail.</input_port>
      <MetadataFields><Metadata description="Runs its child again on the tick after each failure."/></MetadataFields>
    </Decorator>
    <Decorator ID="OneShot">
      <input_port name="policy" type="std::string">Whether any end counts, or only a success.</input_port>
      <MetadataFields><Metadata description="Runs its child until that has ended as the policy asks, and repeats that result ever after."/></MetadataFields>
    </Decorator>
    <Decorator ID="EternalGuard">
      <input_port name="condition">The script.</input_port>
      <MetadataFields><Metadata description="Checks a script on every tick. It runs its child while that is true, and else fails."/></MetadataFields>
    </Decorator>
    <Decorator ID="StatusToBlackboard">
      <input_port name="variable_name">The name of the key.</input_port>
      <MetadataFields><Metadata description="Gives its child's result, and also writes it to a key."/></MetadataFields>
    </Decorator>
    <Decorator ID="ForEach">
      <input_port name="source_key">The name of the key that holds the list.</input_port>
      <input_port name="target_key">The name of the key that takes each item.</input_port>
      <MetadataFields><Metadata description="Runs its child once for each item of a list, and fails as soon as the child does.&#10;&#10;As in py_trees, the child is ticked once even where the list is empty."/></MetadataFields>
    </Decorator>
    <Control ID="SequenceStar">
      <MetadataFields><Metadata description="A Sequence that goes on from the child that failed when it is next ticked. A halt makes it forget its place."/></MetadataFields>
    </Control>
    <Decorator ID="BlackboardCheckInt">
      <input_port name="value_A" type="int"></input_port>
      <input_port name="value_B" type="int"></input_port>
      <input_port name="return_on_mismatch" type="std::string" default="FAILURE">The result where they differ, or where one is missing.</input_port>
      <MetadataFields><Metadata description="Compares two values on every tick, and runs its child while they are equal."/></MetadataFields>
    </Decorator>
    <Decorator ID="BlackboardCheckDouble">
      <input_port name="value_A" type="double"></input_port>
      <input_port name="value_B" type="double"></input_port>
      <input_port name="return_on_mismatch" type="std::string" default="FAILURE">The result where they differ, or where one is missing.</input_port>
      <MetadataFields><Metadata description="Compares two values on every tick, and runs its child while they are equal."/></MetadataFields>
    </Decorator>
    <Decorator ID="BlackboardCheckString">
      <input_port name="value_A" type="std::string"></input_port>
      <input_port name="value_B" type="std::string"></input_port>
      <input_port name="return_on_mismatch" type="std::string" default="FAILURE">The result where they differ, or where one is missing.</input_port>
      <MetadataFields><Metadata description="Compares two values on every tick, and runs its child while they are equal."/></MetadataFields>
    </Decorator>
    <Decorator ID="BlackboardCheckBool">
      <input_port name="value_A" type="bool"></input_port>
      <input_port name="value_B" type="bool"></input_port>
      <input_port name="return_on_mismatch" type="std::string" default="FAILURE">The result where they differ, or where one is missing.</input_port>
      <MetadataFields><Metadata description="Compares two values on every tick, and runs its child while they are equal."/></MetadataFields>
    </Decorator>
    <Action ID="MoveTo">
      <input_port name="x" type="double"></input_port>
      <input_port name="y" type="double"></input_port>
      <MetadataFields><Metadata description="Walks to a point, round any walls. It succeeds on arrival, and fails if there is no way.&#10;&#10;Where others stand on the point, it has arrived when it is held up at their edge."/></MetadataFields>
    </Action>
    <Action ID="GoHome">
      <MetadataFields><Metadata description="Walks back to its post, and slips between friends who are in the way. It succeeds when it is there.&#10;&#10;It also succeeds where enemies have barred the way for two seconds, so that it can turn on them."/></MetadataFields>
    </Action>
    <Action ID="Stand">
      <MetadataFields><Metadata description="Stays where it is, for as long as it is ticked."/></MetadataFields>
    </Action>
    <Action ID="AttackNearest">
      <MetadataFields><Metadata description="Shoots at the nearest enemy that is in range and behind no wall, without moving. It fails if there is none, and while the unit reloads."/></MetadataFields>
    </Action>
    <Action ID="EngageNearest">
      <MetadataFields><Metadata description="Closes on the nearest enemy, however far, and shoots once it can. It fails when none is left."/></MetadataFields>
    </Action>
    <Action ID="EngageTarget">
      <MetadataFields><Metadata description="Closes on the target of its alarm, and shoots once it can. It fails without an alarm or a live target."/></MetadataFields>
    </Action>
    <Action ID="FollowOrder">
      <MetadataFields><Metadata description="Carries out its order to move or to attack, and then forgets it. It fails without one."/></MetadataFields>
    </Action>
    <Action ID="StepOutOfRange">
      <MetadataFields><Metadata description="Walks to a near spot that the guns which it cannot reach do not cover, and waits there. Fails if none is."/></MetadataFields>
    </Action>
    <Condition ID="NoticesEnemy">
      <MetadataFields><Metadata description="An enemy is within its reaction radius, or one that it can reach within its leash has shot at it."/></MetadataFields>
    </Condition>
    <Action ID="RaiseAlarm">
      <MetadataFields><Metadata description="Starts an alarm on the enemy that it notices, with itself as first caller. Nobody hears of it until it calls.&#10;&#10;It fails if it notices none, or is in an alarm already."/></MetadataFields>
    </Action>
    <Action ID="CallForHelp">
      <MetadataFields><Metadata description="Tells the friends within its help radius of its alarm. They hear it in the next tick. It fails without one."/></MetadataFields>
    </Action>
    <Action ID="AnswerCall">
      <MetadataFields><Metadata description="Joins the alarm that it hears of. It fails if it hears none, or is in an alarm already."/></MetadataFields>
    </Action>
    <Action ID="RefuseCall">
      <input_port name="reason" type="std::string">The words to show on the call's arrow.</input_port>
      <MetadataFields><Metadata description="Notes why it does not answer, for the world view and the timeline. It always fails, as the call came to nothing."/></MetadataFields>
    </Action>
    <Action ID="LeaveAlarm">
      <MetadataFields><Metadata description="Leaves its alarm, and succeeds."/></MetadataFields>
    </Action>
    <Action ID="GiveUp">
      <input_port name="cause" type="std::string">After `leash` it also tries again if the target comes nearer, or leaves its reaction radius and returns.</input_port>
      <MetadataFields><Metadata description="Leaves its alarm, and ignores the target until it can be reached. It fails without an alarm."/></MetadataFields>
    </Action>
    <Action ID="GiveUpWithGroup">
      <MetadataFields><Metadata description="Gives up for the same cause as the others did. It fails unless its alarm has been called off."/></MetadataFields>
    </Action>
  </TreeNodesModel>
</root>
