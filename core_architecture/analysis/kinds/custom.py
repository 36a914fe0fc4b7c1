"""Means, with the reminder that nothing checked them."""

from core_architecture.analysis import gauge
from core_architecture.analysis.data import Data
from core_architecture.analysis.findings import Finding
from core_architecture.analysis.study import Study
from core_architecture.plan.kinds.custom import Custom


def analyze(finding: Finding, data: Data, m: Custom, study: Study) -> None:
    gauge.find_means(finding, data)
    finding.say("A model wrote this measurement's code, and no reference checked its numbers.")
