"""The one table of what may be asked of the kernel."""

from .apps import connections, controls, departures, firings, listing, sources, switching
from .apps.installing import decisions
from .audit import log as audit
from .core.request import Kind, Syscall
from .messaging import bus, interfaces, replies
from .nodes import requests as node_requests
from .process.jobs import browsing, failures, graph, queries
from .process.journal import approvals, host_requests, models, notes, waits
from .process.scheduler import bulk, cancel, queues, retry, submit
from .process.workers import batches, inline
from .recovery import incidents
from .schedules import listing as schedule_listing
from .schedules import table as schedule_table
from .security import groups, secrets
from .security.checks import (
    admins,
    all_of,
    anyone,
    holds,
    hosted_only,
    in_cache,
    in_scope,
    jobs_only,
    may_call_action,
    may_publish,
    may_receive,
    may_use_api,
    on_jobs,
    on_name,
    per_item,
    reads_audit,
    writes_files,
)
from .storage import (
    cache,
    documents,
    export,
    files,
    finding,
    handing_over,
    seen,
    stats,
    sums,
    uploads,
    watching,
)
from .storage import listing as file_listing

READ, EFFECT, KEPT, DIRECT = Kind.READ, Kind.EFFECT, Kind.KEPT, Kind.DIRECT

reads_documents = in_scope("documents.read")
reads_files = in_scope("files.read")

SYSCALLS: dict[str, Syscall] = {
    # Documents. What a write needs depends on whether the document exists.
    "documents.get": Syscall(finding.get, reads_documents, READ),
    "documents.find": Syscall(finding.find, reads_documents, READ),
    "documents.count": Syscall(finding.count, reads_documents, READ),
    "documents.sum": Syscall(sums.sum_up, reads_documents, READ),
    "documents.missing": Syscall(finding.missing, reads_documents, READ),
    "documents.collections": Syscall(finding.collections, reads_documents, READ),
    "documents.insert_new": Syscall(
        documents.insert_new, in_scope("documents.insert"), EFFECT, stores=True, grows=True
    ),
    "documents.put": Syscall(documents.put, in_scope(None), EFFECT, stores=True, grows=True),
    "documents.update": Syscall(documents.update, in_scope(None), EFFECT, stores=True, grows=True),
    "documents.delete": Syscall(documents.delete, in_scope("documents.delete"), EFFECT, frees=True),
    "documents.batch": Syscall(documents.batch, in_scope(None), EFFECT, stores=True, grows=True),
    "documents.watch": Syscall(watching.watch_documents, all_of(jobs_only, reads_documents), KEPT),
    "documents.changes": Syscall(
        watching.document_changes, all_of(jobs_only, reads_documents), KEPT, stores=True
    ),
    "documents.export": Syscall(
        export.export, all_of(admins, reads_documents), EFFECT, moves_files=True
    ),
    # Caches. A rerun forgets a claim, as it does a read, because the failure released it.
    "seen.take": Syscall(seen.take, jobs_only, KEPT),
    "cache.get": Syscall(cache.get, in_cache("documents.read"), READ),
    "cache.claim": Syscall(cache.claim, in_cache("documents.read", "documents.insert"), READ),
    "cache.fill": Syscall(cache.fill, in_cache("documents.insert"), KEPT, stores=True, grows=True),
    "cache.release": Syscall(cache.release, in_cache("documents.insert"), READ),
    "cache.set": Syscall(cache.put, in_cache("documents.update"), KEPT, stores=True, grows=True),
    "cache.delete": Syscall(cache.delete, in_cache("documents.update"), KEPT),
    # Files
    "files.list": Syscall(file_listing.list_files, reads_files, READ),
    "files.open": Syscall(files.open_file, reads_files, READ),
    "files.read": Syscall(files.read, reads_files, DIRECT, in_trials=True),
    "files.stage": Syscall(uploads.stage, writes_files, DIRECT, moves_files=True, grows=True),
    "files.discard": Syscall(uploads.discard, per_item, DIRECT, moves_files=True),
    "files.write": Syscall(files.write, writes_files, EFFECT, moves_files=True, grows=True),
    "files.delete": Syscall(
        files.delete, in_scope("files.delete"), EFFECT, moves_files=True, frees=True
    ),
    "files.watch": Syscall(watching.watch_files, all_of(jobs_only, reads_files), KEPT),
    "files.changes": Syscall(watching.file_changes, all_of(jobs_only, reads_files), KEPT),
    # Jobs. A list shows only what the caller may see, and a submit checks each function.
    "jobs.submit": Syscall(submit.submit, per_item, EFFECT, stores=True, batched=True, grows=True),
    "jobs.submit_with_files": Syscall(
        handing_over.submit_with_files, per_item, EFFECT, moves_files=True, grows=True
    ),
    "jobs.add_succeeded": Syscall(inline.add_succeeded, jobs_only, EFFECT, stores=True),
    "jobs.get": Syscall(queries.get, on_jobs("jobs.read"), READ),
    "jobs.inspect": Syscall(queries.inspect, on_jobs("jobs.read"), READ),
    "jobs.list": Syscall(queries.list_jobs, per_item, READ),
    "jobs.browse": Syscall(browsing.browse, per_item, READ),
    "jobs.graph": Syscall(graph.graph, on_jobs("jobs.read"), READ),
    "jobs.counts": Syscall(queries.counts, anyone, READ),
    "jobs.wait": Syscall(waits.wait, all_of(jobs_only, on_jobs("jobs.read")), KEPT),
    "jobs.finish_batch": Syscall(batches.finish, jobs_only, KEPT),
    "jobs.children": Syscall(queries.children, jobs_only, READ),
    "jobs.results": Syscall(waits.results, on_jobs("jobs.read"), READ),
    "functions.describe": Syscall(listing.describe_function, per_item, READ),
    "jobs.cancel": Syscall(cancel.cancel, on_jobs("jobs.cancel"), EFFECT, frees=True),
    "jobs.retry": Syscall(retry.retry, on_jobs("jobs.cancel"), EFFECT),
    "jobs.bulk": Syscall(bulk.apply, per_item, EFFECT, frees=True),
    "queues.configure": Syscall(queues.configure, holds("queues"), EFFECT),
    "failures.summary": Syscall(failures.summary, anyone, READ),
    "failures.dismiss": Syscall(failures.dismiss, admins, KEPT),
    # Schedules
    "schedules.list": Syscall(schedule_listing.list_schedules, per_item, READ),
    "schedules.agenda": Syscall(schedule_listing.agenda, admins, READ),
    "schedules.set": Syscall(schedule_table.set_own, admins, EFFECT),
    "schedules.pause": Syscall(schedule_table.pause, admins, EFFECT),
    "schedules.locate": Syscall(schedule_table.locate, admins, EFFECT),
    # A job's own business
    "jobs.back_off": Syscall(notes.back_off, jobs_only, KEPT, runs_on=True),
    "jobs.log": Syscall(notes.log, jobs_only, DIRECT),
    "jobs.progress": Syscall(notes.progress, jobs_only, DIRECT),
    "settings.keep": Syscall(notes.keep_settings, jobs_only, DIRECT),
    "steps.begin": Syscall(notes.begin_step, jobs_only, DIRECT),
    "steps.record": Syscall(notes.record_step, jobs_only, KEPT),
    "nodes.step": Syscall(node_requests.step, all_of(jobs_only, on_name("nodes", "tag")), EFFECT),
    "time.now": Syscall(notes.now, jobs_only, READ),
    "time.sleep": Syscall(notes.sleep, jobs_only, KEPT, runs_on=True),
    "secrets.read": Syscall(secrets.read, jobs_only, DIRECT, audited=True, in_trials=True),
    "secrets.store": Syscall(secrets.store, jobs_only, EFFECT, in_steps=True),
    "connections.list": Syscall(connections.list_own, jobs_only, READ),
    "connections.report": Syscall(connections.report, jobs_only, EFFECT),
    # Messages
    "messages.publish": Syscall(bus.publish, may_publish, EFFECT, stores=True, grows=True),
    "messages.receive": Syscall(bus.receive, all_of(jobs_only, may_receive), KEPT),
    "messages.start": Syscall(bus.start, jobs_only, READ),
    "messages.channels": Syscall(bus.list_channels, per_item, READ),
    "messages.request": Syscall(
        interfaces.request_reply,
        all_of(jobs_only, may_publish),
        EFFECT,
        stores=True,
        runs_on=True,
        grows=True,
    ),
    "messages.reply": Syscall(replies.reply, jobs_only, EFFECT, stores=True),
    "messages.interfaces": Syscall(interfaces.interfaces, per_item, READ),
    # Served by the host, Home Assistant
    "ha.action": Syscall(host_requests.action, all_of(jobs_only, may_call_action), KEPT),
    "ha.state": Syscall(
        host_requests.state, all_of(jobs_only, on_name("states", "entity_id")), READ
    ),
    "ha.country": Syscall(host_requests.country, jobs_only, READ),
    "ha.states": Syscall(host_requests.states, all_of(jobs_only, per_item), READ),
    "ha.lookup": Syscall(host_requests.lookup, all_of(jobs_only, per_item), READ),
    "ha.condition": Syscall(host_requests.condition, all_of(jobs_only, per_item), READ),
    "ha.wait_for_condition": Syscall(
        host_requests.wait_for_condition, all_of(jobs_only, per_item), KEPT
    ),
    "ha.wait_for_state": Syscall(
        host_requests.wait_for_state, all_of(jobs_only, on_name("states", "entity_id")), KEPT
    ),
    "ha.describe_action": Syscall(
        host_requests.describe_action, all_of(jobs_only, may_call_action), READ
    ),
    "ha.wait_for_event": Syscall(
        host_requests.wait_for_event, all_of(jobs_only, on_name("events", "event_type")), KEPT
    ),
    "ha.ask": Syscall(host_requests.ask, all_of(jobs_only, holds("models")), EFFECT),
    "ha.turn": Syscall(host_requests.turn, all_of(jobs_only, holds("models")), EFFECT),
    "ha.describe_api": Syscall(host_requests.describe_api, all_of(jobs_only, may_use_api), READ),
    "ha.call_tool": Syscall(host_requests.call_tool, all_of(jobs_only, may_use_api), KEPT),
    "ha.picture": Syscall(
        host_requests.picture, all_of(jobs_only, on_name("states", "entity_id")), EFFECT
    ),
    "ha.user": Syscall(host_requests.user, all_of(jobs_only, holds("models")), READ),
    "usage.list": Syscall(models.list_usage, per_item, READ),
    "ha.confirm": Syscall(host_requests.confirm, all_of(jobs_only, holds("approvals")), EFFECT),
    "home.read": Syscall(host_requests.any_handler, hosted_only, READ),
    "home.effect": Syscall(host_requests.any_handler, hosted_only, KEPT),
    # Approvals. Each request says who may answer it.
    "approvals.list": Syscall(approvals.list_pending, per_item, READ),
    "approvals.answer": Syscall(approvals.answer, per_item, EFFECT),
    # Administration
    "apps.list": Syscall(listing.list_apps, per_item, READ),
    "apps.sources": Syscall(sources.list_sources, admins, READ),
    "apps.read": Syscall(sources.read, admins, READ, audited=True),
    "apps.write": Syscall(sources.write, admins, EFFECT),
    "apps.switches": Syscall(switching.list_positions, admins, READ),
    "apps.switch": Syscall(switching.flip, switching.may_flip, EFFECT, frees=True),
    "apps.is_on": Syscall(switching.is_on, jobs_only, READ),
    "firings.waiting": Syscall(firings.waiting, admins, READ),
    "firings.decide": Syscall(firings.decide, admins, KEPT),
    "entities.change": Syscall(controls.change, per_item, EFFECT, stores=True, grows=True),
    "installs.list": Syscall(decisions.overview, admins, READ),
    "installs.offer": Syscall(decisions.offer, admins, EFFECT),
    "installs.accept": Syscall(decisions.accept, admins, EFFECT),
    "installs.roll_back": Syscall(decisions.roll_back, admins, EFFECT),
    "installs.discard": Syscall(decisions.discard, admins, EFFECT),
    "installs.acknowledge": Syscall(decisions.acknowledge, admins, EFFECT),
    "installs.remove": Syscall(decisions.remove, admins, EFFECT, frees=True),
    "access.check": Syscall(groups.check, per_item, READ),
    "access.allowed": Syscall(groups.allowed, per_item, READ),
    "kernel.stats": Syscall(stats.stats, admins, READ),
    "audit.list": Syscall(audit.list_entries, reads_audit, READ),
    "held.status": Syscall(incidents.status, admins, READ),
    "held.decide": Syscall(incidents.decide, admins, EFFECT, frees=True),
    "groups.list": Syscall(groups.list_groups, admins, READ),
    "groups.create": Syscall(groups.create, admins, EFFECT),
    "groups.delete": Syscall(groups.delete, admins, EFFECT),
    "groups.add_member": Syscall(groups.add_member, admins, EFFECT),
    "groups.remove_member": Syscall(groups.remove_member, admins, EFFECT),
    "groups.grant": Syscall(groups.grant, admins, EFFECT),
    "groups.revoke": Syscall(groups.revoke, admins, EFFECT),
    "users.forget": Syscall(departures.forget_user, admins, EFFECT, frees=True),
}
