"""Every Hack-man agent, the default first."""

from bottune.agents.hackman.field import FIELD
from bottune.agents.hackman.layers import LAYERS
from bottune.agents.hackman.nearest import NEAREST
from bottune.agents.hackman.published import PUBLISHED
from bottune.agents.hackman.random import RANDOM

AGENTS = {agent.name: agent for agent in (FIELD, LAYERS, PUBLISHED, NEAREST, RANDOM)}
