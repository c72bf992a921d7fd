import socket


def reserved_port():
    """A port of loopback for a server that must be told one.

    The closed connection lingers on it, so for a minute the system gives it to no test that runs beside this one.
    """
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()):
        server.accept()[0].close()
        return server.getsockname()[1]
