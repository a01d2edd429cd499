import random


def play(params, seed):
    luck = random.Random(seed).random()
    miss = (params["greed"] - 0.7) ** 2 + 0.01 * abs(params["depth"] - 6) + params["rate"]
    return luck * params["greed"] / 4 - miss + 0.1 * (params["style"] == "turtle")


def play_many(params, seeds):
    return [play(params, int(seed)) for seed in seeds]
