"""An agent on a real model. It runs only where one is at hand; see docs/agents.md."""

import os
import shutil
import subprocess

import pytest
import requests

from tests.e2e.ollama import add_model
from wcdcos_tools.harness import wait_until

WEIGHTS = os.environ.get("WCDCOS_TEST_MODEL")
pytestmark = pytest.mark.skipif(
    not (WEIGHTS and shutil.which("ollama")), reason="needs ollama and WCDCOS_TEST_MODEL"
)

CHAT_TEMPLATE = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    "<|im_start|>assistant\n"
)
APP = {
    "app.yaml": "{api: 1, name: den, permissions: {models: true, states: [sensor.kitchen]}}",
    "agents/judge.yaml": """
        instructions: Say whether the review is good or bad.
        output:
          verdict: {selector: {select: {options: [good, bad]}}}
        max_turns: 2
        max_time: 100
    """,
    "agents/reader.yaml": """
        instructions: Use the tool to read the sensor, then answer.
        tools: [states: sensor.kitchen]
        max_turns: 3
        max_time: 150
    """,
}


@pytest.fixture
def ollama(tmp_path):
    url = "http://127.0.0.1:11534"
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "OLLAMA_HOST": url}
    env["OLLAMA_NO_CLOUD"] = "1"
    (tmp_path / "Modelfile").write_text(
        f'FROM {WEIGHTS}\nTEMPLATE """{CHAT_TEMPLATE}"""\n'
        "PARAMETER stop <|im_end|>\nPARAMETER temperature 0\nPARAMETER num_predict 120\n"
    )

    def answers():
        try:
            return requests.get(url, timeout=5, proxies={"http": ""}).ok
        except requests.ConnectionError:
            return False

    with (
        (tmp_path / "ollama.log").open("w") as log,
        subprocess.Popen(["ollama", "serve"], env=env, stdout=log, stderr=log) as server,
    ):
        try:
            wait_until(answers, "Ollama to start")
            create = ["ollama", "create", "small"]
            subprocess.run(create, env=env, cwd=tmp_path, check=True, stderr=log)
            yield url
        finally:
            server.terminate()


def test_a_small_model_ends_with_a_valid_answer_or_within_its_budget(launch_ha, ollama):
    ha = launch_ha(apps={"den": APP})
    entry = ha.add_integration("ollama", {"url": ollama})
    model = add_model(ha, entry, "ai_task_data", "small", "small:latest")
    ha.command("ai_task/preferences/set", gen_data_entity_id=model)
    ha.set_state("sensor.kitchen", "21.5", unit_of_measurement="°C")

    def run(agent, prompt):
        job = {"function": f"den.{agent}", "arguments": {"prompt": prompt}}
        job = ha.call("wcdcos.submit_job", job, response=True)
        job = ha.call("wcdcos.wait_for_job", job | {"timeout": 200}, response=True, timeout=210)
        query = {"scope": f"process:{job['job_id']}", "collection": "transcript", "order_by": "id"}
        for it in ha.call("wcdcos.get_documents", query, response=True)["documents"]:
            print(agent, it["at"], it["turn"], it["type"], it["text"], it.get("reply", ""))
        return job

    assert run("judge", "I love this kettle.")["result"]["verdict"] in ("good", "bad")
    job = run("reader", "How warm is the kitchen?")
    assert job["result"]["answer"] if job["result"] else job["error"]["code"] == "budget_exceeded"
