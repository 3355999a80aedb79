"""The model-written questions of bench.agent. Each answer is worked out from the whole result."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from statistics import mean
from typing import Any

from bench.logs import FAILURES


def _commonest(values: Iterable[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]


def _one(values: Iterable[Any]) -> Any:
    [value] = set(values)
    return value


def _instances(reply: Any) -> Iterator[Any]:
    return (each for group in reply["data"]["Reservations"] for each in group["Instances"])


def _statuses(reply: Any) -> Iterator[tuple[str, Any]]:
    for pod in reply["items"]:
        yield from [(pod["metadata"]["name"], each) for each in pod["status"]["containerStatuses"]]


def _mean(values: Iterable[int]) -> str:
    return f"{mean(values):.2f}"


OF_PAYLOADS: dict[str, dict[str, Callable[[Any], object]]] = {
    "aws_ec2_instances": {
        "How many instances are running?": lambda reply: sum(
            each["State"]["Name"] == "running" for each in _instances(reply)
        ),
        "What is the id of the instance with the private address 10.0.1.251?": lambda reply: _one(
            each["InstanceId"]
            for each in _instances(reply)
            if each.get("PrivateIpAddress") == "10.0.1.251"
        ),
    },
    "github_commit_patch": {
        "Which file has the most additions? Give its name without folders.": lambda reply: max(
            reply["files"], key=lambda file: file["additions"]
        )["filename"].rpartition("/")[2],
        "How many of the changed files are Java files?": lambda reply: sum(
            file["filename"].endswith(".java") for file in reply["files"]
        ),
        "How many lines were added in files that were modified, not new?": lambda reply: sum(
            file["additions"] for file in reply["files"] if file["status"] == "modified"
        ),
        "How many files lost more lines than they gained?": lambda reply: sum(
            file["deletions"] > file["additions"] for file in reply["files"]
        ),
    },
    "github_issues": {
        "What is the number of the issue with the most comments?": lambda issues: max(
            issues, key=lambda issue: issue["comments"]
        )["number"],
        "How many issues have the label bug?": lambda issues: sum(
            label["name"] == "bug" for issue in issues for label in issue["labels"]
        ),
        "What is the login of whoever opened the issue on an HTTP 401 error?": lambda issues: _one(
            issue["user"]["login"] for issue in issues if "HTTP 401" in issue["title"]
        ),
        "How many of the issues are not pull requests?": lambda issues: sum(
            "pull_request" not in issue for issue in issues
        ),
        "How many issues were created on or before 2019-12-23?": lambda issues: sum(
            issue["created_at"][:10] <= "2019-12-23" for issue in issues
        ),
        "How many were updated after they were closed?": lambda issues: sum(
            issue["updated_at"] > issue["closed_at"] for issue in issues
        ),
    },
    "github_pr_event": {
        "Which label was added?": lambda event: event["label"]["name"],
        "How many files does it change?": lambda event: event["pull_request"]["changed_files"],
    },
    "k8s_events": {
        "How many of the events are warnings?": lambda reply: sum(
            event["type"] == "Warning" for event in reply["items"]
        ),
        "Which pod is the event with the highest count about?": lambda reply: max(
            reply["items"], key=lambda event: event.get("count") or 0
        )["involvedObject"]["name"],
        "What is the sum of the counts of the events with the reason Pulled?": lambda reply: sum(
            event["count"] for event in reply["items"] if event["reason"] == "Pulled"
        ),
    },
    "k8s_pods": {
        "Which pod has the container that restarted most often?": lambda reply: max(
            _statuses(reply), key=lambda each: each[1]["restartCount"]
        )[0],
        "How many pods run on the node troubleshoot-demo-002?": lambda reply: sum(
            pod["spec"]["nodeName"] == "troubleshoot-demo-002" for pod in reply["items"]
        ),
        "Which image does the etcd pod run?": lambda reply: _one(
            status["image"] for name, status in _statuses(reply) if name.startswith("etcd")
        ),
        "How many pods have a resourceVersion above 1000?": lambda reply: sum(
            int(pod["metadata"]["resourceVersion"]) > 1000 for pod in reply["items"]
        ),
        "How many pods have a container named weave-npc that restarted?": lambda reply: sum(
            status["name"] == "weave-npc" and status["restartCount"] > 0
            for _, status in _statuses(reply)
        ),
    },
    "notion_query": {
        "What is the id of the page with the title Page 40?": lambda reply: _one(
            page["id"]
            for page in reply["results"]
            if page["properties"]["Name"]["title"][0]["plain_text"] == "Page 40"
        ),
        "Are there more results to fetch, true or false?": lambda reply: reply["has_more"],
    },
    "ruff_check": {
        "What is the code of the rule that fires most?": lambda findings: _commonest(
            each["code"] for each in findings
        ),
        "Which file has the most E501 findings? Give its whole path.": lambda findings: _commonest(
            each["filename"] for each in findings if each["code"] == "E501"
        ),
        "How many findings have a fix that is safe?": lambda findings: sum(
            (each["fix"] or {}).get("applicability") == "safe" for each in findings
        ),
        "In which row is the one F841 finding?": lambda findings: _one(
            each["location"]["row"] for each in findings if each["code"] == "F841"
        ),
        "How many findings span more than one row?": lambda findings: sum(
            each["end_location"]["row"] > each["location"]["row"] for each in findings
        ),
        "In which column do E501 findings end on average, to two places?": lambda findings: _mean(
            each["end_location"]["column"] for each in findings if each["code"] == "E501"
        ),
    },
}


def of_log(text: str) -> dict[str, str]:
    """The log has one of the failures that name a file."""
    failure = _one(each for each in FAILURES if each in text)
    path = _one(word.rstrip(":") for word in failure.split() if word.startswith("/"))
    return {
        "One step failed in the middle of this run. Give the path of the file it was about.": path,
        "What is the last word of the log, up to whitespace?": text.split()[-1],
    }
