"""`make bench`: the tables of docs/contributing/performance.md."""

from . import report
from .speed import (
    encoder,
    endurance,
    index,
    recall,
    records,
    resources,
    retrieval,
    scoring,
    search,
    topics,
)

SECTIONS: dict[str, report.Section] = {
    "machine": scoring.machine,
    "distinct": scoring.distinct,
    "calls": scoring.calls,
    "encoding": encoder.encoding,
    "endurance": endurance.endurance,
    "recall": recall.recall,
    "edits": recall.edits,
    "wrappers": recall.wrappers,
    "semhash": search.semhash,
    "scaling": search.scaling,
    "millions": search.millions,
    "shapes": search.shapes,
    "retrieval": retrieval.retrieval,
    "index": index.index,
    "exploring": topics.topics,
    "classifying": topics.classifying,
    "matching": records.matching,
    "people": records.persons,
    "resources": resources.resources,
}

if __name__ == "__main__":
    report.main("bench", SECTIONS)
