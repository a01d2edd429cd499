"""Every Halite agent by name. The first is the default."""

from bottune.agents.halite.cnn.policy import CNN
from bottune.agents.halite.planner.policy import PLANNER
from bottune.agents.halite.planner.sparring import BULLY, MATCHER, RAIDER, SEEKER
from bottune.agents.halite.sparring import GREEDY, IDLE, RAMMER

SPARRING = (GREEDY, RAMMER, BULLY, MATCHER, RAIDER, SEEKER, IDLE)
AGENTS = {agent.name: agent for agent in (CNN, PLANNER, *SPARRING)}
