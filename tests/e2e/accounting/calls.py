"""The accounting app through Home Assistant's actions."""


def run(ha, export, **data):
    return ha.call(f"wcdcos.run_accounting_{export}", data, response=True)["result"]


def ledger(ha, **where):
    query = {"scope": "app:accounting", "collection": "transactions", "limit": 1000}
    query |= {"where": where, "order_by": "date,id"}
    return ha.call("wcdcos.get_documents", query, response=True)["documents"]


def jobs(ha, function, **filters):
    query = {"function": f"accounting.{function}", "limit": 1000} | filters
    return ha.call("wcdcos.get_jobs", query, response=True)["jobs"]
