"""Nights on sites that have not changed: python -m tests.benchmarks.false_alarms FOLDER [FOLDER...].

Each site's wrapper is induced from every other page, and a night is run on the rest. An alarm is a
verdict of held, or a repair of a template that was there before; learning a new template is none.
The cost is the CPU time of the night over that of applying the wrapper to the same pages.
"""

import argparse
import time
import timeit
from collections import Counter
from pathlib import Path
from statistics import median

from induction.learn.induce import induce
from induction.maintain.night import run_night
from induction.wrapper.executor import Extractor
from tests.benchmarks.labelled import read_site, split

SAMPLE_SIZE = 60


def measure(wrapper, pages):
    """The outcome of a night, its verdict, and its CPU seconds beside those of an apply."""
    night, extract = run_night(wrapper, pages), Extractor(wrapper)
    check = cpu_seconds(lambda: run_night(wrapper, pages))
    apply = cpu_seconds(lambda: [extract(page) for page in pages])
    outcome = night.verdict.verdict
    if outcome == "repaired":
        old = {template.name for template in wrapper.templates}
        added = [template for template in night.candidate.templates if template not in wrapper.templates]
        outcome = "repaired" if any(template.name in old for template in added) else "new template"
    return outcome, night.verdict, check, apply


def cpu_seconds(work):
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=2))


def report(results):
    outcomes = Counter(outcome for outcome, *_ in results)
    alarms = outcomes["held"] + outcomes["repaired"]
    print(f"{len(results)} sites: {dict(outcomes)}; alarms {alarms / len(results):.1%}")
    healthy = [(v, check / apply) for outcome, v, check, apply in results if outcome == "healthy"]
    ratios = [ratio for verdict, ratio in healthy if not verdict.drifts]
    print(f"check / apply on {len(ratios)} sites: median {median(ratios):.2f}, most {max(ratios):.2f}")
    print("on those that needed a second look:", [round(ratio, 1) for v, ratio in healthy if v.drifts])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+")
    results = []
    for site in (site for folder in parser.parse_args().folders for site in sorted(folder.iterdir())):
        learned, unseen = split(read_site(site))
        if len(learned) < 2:
            continue
        wrapper = induce("site", [item.page for item in learned]).wrapper
        results.append(result := measure(wrapper, [item.page for item in unseen[:SAMPLE_SIZE]]))
        if result[1].drifts:
            print(site.name, result[0], *result[1].drifts[:3], *result[1].reasons[:2], sep="\n  ", flush=True)
    report(results)


if __name__ == "__main__":
    main()
