package dev.drain.load;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.drain.stores.ServerProcess;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A real load balancer in front of two instances, with retries off.
 */
enum Balancer {

	/**
	 * Finds out by itself, from its default checks: three failures, 2 s apart.
	 */
	HAPROXY {
		@Override
		void start(ServerProcess server, List<Integer> ports) throws Exception {
			Files.writeString(server.folder().resolve("haproxy.cfg"), """
					defaults
					  mode http
					  retries 0
					  timeout connect 5s
					  timeout client 60s
					  timeout server 60s
					listen orders
					  bind 127.0.0.1:%d
					  balance roundrobin
					  option httpchk GET /ready
					  default-server check
					  server one 127.0.0.1:%d
					  server two 127.0.0.1:%d
					""".formatted(server.port(), ports.get(0), ports.get(1)));
			server.run(List.of("/usr/sbin/haproxy", "-db", "-f", "haproxy.cfg"));
		}

		@Override
		void route(ServerProcess server, List<Integer> ports) {
		}
	},

	/**
	 * Is told by a reload, as an ingress controller would. A reload also closes the
	 * clients' idle connections, so those end at a second nginx in front that is never
	 * reloaded.
	 */
	NGINX {
		@Override
		void start(ServerProcess server, List<Integer> ports) throws Exception {
			configure(server, ports);
			write(server, "front",
					"server { listen 127.0.0.1:%d; location / { proxy_pass http://unix:%s; proxy_http_version 1.1; } }"
						.formatted(server.port(), server.folder().resolve("socket")));
			server.run(command(server, "balancer"));
			server.run(command(server, "front"));
		}

		@Override
		void route(ServerProcess server, List<Integer> ports) throws Exception {
			configure(server, ports);
			assertThat(server.run(command(server, "balancer", "-s", "reload")).waitFor()).isZero();
		}

		private void configure(ServerProcess server, List<Integer> ports) throws IOException {
			String servers = ports.stream()
				.map("server 127.0.0.1:%d max_fails=0;"::formatted)
				.collect(Collectors.joining());
			write(server, "balancer", """
					upstream orders { %s keepalive 32; }
					server {
					  listen unix:%s;
					  location / { proxy_pass http://orders; proxy_http_version 1.1; proxy_set_header Connection ""; }
					}""".formatted(servers, server.folder().resolve("socket")));
		}

		private void write(ServerProcess server, String name, String http) throws IOException {
			String folders = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
				.map("%s_temp_path temp;"::formatted)
				.collect(Collectors.joining());
			Files.writeString(server.folder().resolve(name + ".conf"), """
					daemon off; user %s; pid %s.pid; events {}
					http { access_log off; proxy_buffering off; proxy_next_upstream off; %s %s }
					""".formatted(System.getProperty("user.name"), name, folders, http));
		}

		private List<Object> command(ServerProcess server, String name, String... more) {
			return Stream
				.<Object>concat(
						Stream.of("/usr/sbin/nginx", "-p", server.folder(), "-e", "stderr", "-c", name + ".conf"),
						Stream.of(more))
				.toList();
		}
	};

	abstract void start(ServerProcess server, List<Integer> ports) throws Exception;

	/**
	 * Say which instances there are now.
	 */
	abstract void route(ServerProcess server, List<Integer> ports) throws Exception;

}
