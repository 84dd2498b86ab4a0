"""Measure the example tables: ``python docs/examples/make_examples.py`` (needs scikit-learn).

optimisers.csv   the lowest value that each of SciPy's local optimisers finds with 300
                 evaluations, as the median over 15 seeded starts. Lower is better.
classifiers.csv  the accuracy of scikit-learn classifiers in 3 times 10-fold cross-validation
                 on that library's bundled and generated data. Higher is better.
"""

import contextlib
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

HERE = Path(__file__).parent
EVALUATIONS, STARTS = 300, 15
OPTIMISERS = ["Nelder-Mead", "Powell", "CG", "BFGS", "L-BFGS-B"]


def places(x):
    return np.arange(1, len(x) + 1)


def ackley(x):
    bowl = 20 - 20 * np.exp(-0.2 * np.sqrt(np.mean(x**2)))
    return bowl + np.e - np.exp(np.mean(np.cos(2 * np.pi * x)))


def zakharov(x):
    half = places(x) @ x / 2
    return x @ x + half**2 + half**4


#: Each function with the half-width of the box that its starts come from.
FUNCTIONS = {
    "Ackley": (ackley, 30),
    "Alpine": (lambda x: np.abs(x * np.sin(x) + 0.1 * x).sum(), 10),
    "Dixon-Price": (lambda x: (x[0] - 1) ** 2 + places(x)[1:] @ (2 * x[1:] ** 2 - x[:-1]) ** 2, 10),
    "Griewank": (lambda x: 1 + x @ x / 4000 - np.prod(np.cos(x / np.sqrt(places(x)))), 600),
    "Rastrigin": (lambda x: np.sum(10 + x**2 - 10 * np.cos(2 * np.pi * x)), 5.12),
    "Rosenbrock": (optimize.rosen, 5),
    "Schwefel 2.22": (lambda x: np.abs(x).sum() + np.abs(x).prod(), 10),
    "Zakharov": (zakharov, 5),
}


class BudgetSpent(Exception):
    pass


def lowest_found(function, start, method):
    seen = []

    def counted(x):
        if len(seen) == EVALUATIONS:
            raise BudgetSpent
        seen.append(function(x))
        return seen[-1]

    with contextlib.suppress(BudgetSpent):
        optimize.minimize(counted, start, method=method)
    return min(seen)


def optimisers():
    rows = {}
    for name, (function, width) in FUNCTIONS.items():
        for size in (5, 10, 20):
            starts = np.random.RandomState(size).uniform(-width, width, (STARTS, size))
            rows[f"{name} {size}D"] = {
                method: np.median([lowest_found(function, start, method) for start in starts])
                for method in OPTIMISERS
            }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("problem")


def classification_tasks():
    diabetes, progress = datasets.load_diabetes(return_X_y=True)
    digits, digit = datasets.load_digits(return_X_y=True)
    return {
        "iris": datasets.load_iris(return_X_y=True),
        "wine": datasets.load_wine(return_X_y=True),
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "digits": (digits, digit),
        "digits parity": (digits, digit % 2),
        "diabetes": (diabetes, progress > np.median(progress)),
        "moons": datasets.make_moons(400, noise=0.3, random_state=0),
        "blobs": datasets.make_blobs(400, centers=4, cluster_std=2, random_state=0),
    }


def classifiers():
    models = {
        "Logistic": LogisticRegression(max_iter=1000),
        "k-NN": KNeighborsClassifier(),
        "Naive Bayes": GaussianNB(),
        "Tree": DecisionTreeClassifier(random_state=0),
        "Forest": RandomForestClassifier(30, random_state=0),
    }
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0)
    scores = {
        task: pd.DataFrame(
            {
                name: cross_val_score(make_pipeline(StandardScaler(), model), x, y, cv=folds)
                for name, model in models.items()
            },
            index=range(1, 31),
        )
        for task, (x, y) in classification_tasks().items()
    }
    return pd.concat(scores, names=["dataset", "fold"])


if __name__ == "__main__":
    optimisers().to_csv(HERE / "optimisers.csv", float_format="%.5g")
    classifiers().to_csv(HERE / "classifiers.csv", float_format="%.4f")
