"""`make eval`: the tables of docs/contributing/accuracy.md."""

from . import report
from .accuracy import (
    classify,
    deletions,
    encoder,
    merging,
    model,
    papers,
    records,
    retrieval,
    topics,
)

SECTIONS: dict[str, report.Section] = {
    "graded": model.graded,
    "same": model.same,
    "deletions": deletions.deletions,
    "fragments": deletions.fragments,
    "tables": merging.tables,
    "fresh": merging.fresh,
    "conflicts": merging.conflicts,
    "merging": merging.merging,
    "records": records.records,
    "linkage": records.linkage,
    "households": records.households,
    "fitting": records.fitting,
    "answers": retrieval.answers,
    "topics": topics.topics,
    "templates": topics.shapes,
    "stability": topics.stability,
    "classify": classify.classify,
    "strangers": classify.strangers,
    "fidelity": encoder.fidelity,
    "fused": encoder.graded,
    "rewordings": encoder.merges,
    "encoded": encoder.analysis,
    "hybrid": encoder.answers,
    "align": papers.align,
    "links": papers.links,
    "iac": papers.iac,
    "reference": papers.reference,
}

if __name__ == "__main__":
    report.main("eval", SECTIONS)
