"""Famous algorithms and problems, which show what a list of labels names."""

import re
from collections.abc import Sequence

from scmamp.tables.read._names import words

#: These algorithms are also the problems on which compilers, optimisers and machines are compared.
_WORKLOADS = re.compile(
    r"(mlp|cnn|rnn|lstm|gru|resnet|transformer|bert|roberta|gpt|llama|mistral|qwen|gemma|gcn|gat"
    r"|pca|kmeans)\d*"
)
_ALGORITHMS = re.compile(
    r"(svm|sv[cr]|[k1]nn|rf|forest|xgb|xgboost|lightgbm|lgbm|catboost|adaboost|bagging|j48|cart"
    r"|bayes|logistic|lasso|ridge|gemini|claude|arima|ets|ses|prophet|naive|dtw|rocket|dbscan|lof"
    r"|iforest|pso|ga|cma|cmaes|abc|aco|gwo|woa|nsga|nsgaii|moead|smpso|shade|tabu|dqn|ppo|sac|td3"
    r"|a2c|ddpg|adam|sgd|adagrad|rmsprop|cplex|gurobi|scip|bm25|gcc|clang|tvm|xla|onnx|inductor"
    rf"|openvino|baseline|ours|proposed)\d*|{_WORKLOADS.pattern}"
)
#: Test functions, which are made to be minimised.
_FUNCTIONS = re.compile(r"(ackley|rastrigin|rosenbrock|sphere|griewank|schwefel|cec|bbob)\d*")
_PROBLEMS = re.compile(
    r"(iris|wine|glass|sonar|ecoli|yeast|adult|pima|abalone|ionosphere|diabetes|mnist|cifar"
    r"|imagenet|svhn|coco|imdb|yelp|amazon|sst|mnli|qnli|squad|mmlu|hellaswag|gsm8k|cora|citeseer"
    r"|pubmed|ett[hm]|electricity|zdt|dtlz|wfg|pong|breakout|hopper|halfcheetah|berlin)\d*"
    rf"|{_FUNCTIONS.pattern}"
)
#: Only this many labels are looked at.
_SAMPLE = 200
#: The share of famous names that tells what all of them are.
_SHARE = 0.1


def has_algorithm(labels: Sequence[object]) -> bool:
    return any(_famous_words(_ALGORITHMS, labels))


def has_problem(labels: Sequence[object]) -> bool:
    return any(_famous_words(_PROBLEMS, labels))


def are_algorithms(labels: Sequence[object], share: float = _SHARE) -> bool:
    """Whether several are famous algorithms. Problems may be named for some, but not for many."""
    return _has_several(_ALGORITHMS, labels) and leaning(labels) >= share


def may_be_workloads(labels: Sequence[object]) -> bool:
    """Whether every famous algorithm among the labels may be a problem too, as a network may."""
    found = filter(None, _famous_words(_ALGORITHMS, labels))
    return has_algorithm(labels) and all(map(_WORKLOADS.fullmatch, found))


def are_problems(labels: Sequence[object]) -> bool:
    return _has_several(_PROBLEMS, labels) and leaning(labels) <= -_SHARE


def are_test_functions(labels: Sequence[object]) -> bool:
    found = [any(map(_FUNCTIONS.fullmatch, words(str(text)))) for text in labels[:_SAMPLE]]
    return sum(found) >= max(2, len(found) / 3)


def leaning(labels: Sequence[object]) -> float:
    """The share of the labels that are famous algorithms, less that of famous problems."""
    algorithms, problems = (_famous_words(kind, labels) for kind in (_ALGORITHMS, _PROBLEMS))
    return (sum(map(bool, algorithms)) - sum(map(bool, problems))) / max(len(algorithms), 1)


def _famous_words(pattern: re.Pattern[str], labels: Sequence[object]) -> list[str | None]:
    """The first famous word in each label."""
    parted = [words(str(text)) for text in labels[:_SAMPLE]]
    found = [next(filter(pattern.fullmatch, each), None) for each in parted]
    # A word that many labels share tells what they have in common, and not what they are.
    commonest = max(set(found), key=found.count, default=None)
    is_shared = len(found) > 10 and found.count(commonest) > len(found) / 4
    return [None if is_shared and word == commonest else word for word in found]


def _has_several(pattern: re.Pattern[str], labels: Sequence[object]) -> bool:
    return len({*_famous_words(pattern, labels)} - {None}) > 1
