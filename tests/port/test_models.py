"""Linear models, and the tests of rstatix on groups."""

import pytest

GROUPED = """library(rstatix)
df <- ToothGrowth
df$dose <- factor(df$dose)
df %>% group_by(supp) %>% levene_test(len ~ dose)
iris %>% shapiro_test(Sepal.Length, Petal.Width)
df %>% wilcox_test(len ~ 1, mu = 20)
df %>% wilcox_test(len ~ dose, ref.group = "1")
df %>% wilcox_test(len ~ dose, ref.group = "all")
df %>% group_by(dose) %>% wilcox_test(len ~ supp) %>% adjust_pvalue(method = "bonferroni")
"""
OTHER_MODELS = """line <- lm(mpg ~ wt, mtcars)
line
anova(line, lm(mpg ~ wt + hp, mtcars))
anova(glm(am ~ wt, binomial, mtcars))
"""


@pytest.mark.r("stats")
def test_every_option_of_a_model_is_live_and_agrees(port, recheck, tmp_path):
    ported = port(tmp_path, "models.R")
    assert [verdict for _, verdict in ported.verdicts] == ["agrees"] * 15
    assert "frozen" not in ported.script
    assert "left out" not in ported.said
    assert recheck(ported.out)[0] == 0


@pytest.mark.r("stats")
def test_what_our_anova_lacks_is_named(port, tmp_path):
    ported = port(tmp_path, "other.R", OTHER_MODELS)
    assert ported.verdicts == [("anova.lmlist", "not checked"), ("anova.glm", "not checked")]
    assert "a fit of lm prints otherwise" in ported.said


@pytest.mark.r("rstatix")
def test_rstatix_s_calls_are_matched_in_the_order_that_r_makes_them(port, tmp_path):
    ported = port(tmp_path, "grouped.R", GROUPED)
    assert [verdict for _, verdict in ported.verdicts] == ["agrees"] * 14
    assert "Live: 14 of 14" in ported.said
