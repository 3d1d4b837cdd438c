"""The baseline for a command's wait: a Dask cluster that starts, runs 169 empty tasks and stops."""

from distributed import Client, LocalCluster


def nothing(number: int) -> int:
    return number


if __name__ == "__main__":
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            protocol="tcp://",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        client.gather(client.map(nothing, range(169)))
