package org.apache.livy.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.ChannelHandlerContext;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.livy.rsc.RSCConf;
import org.apache.livy.rsc.ReplJobResults;
import org.apache.livy.rsc.driver.RSCDriver;
import org.apache.livy.rsc.driver.SparkEntries;
import org.apache.livy.rsc.driver.Statement;
import org.apache.livy.rsc.driver.StatementState;
import org.apache.livy.rsc.rpc.Rpc;
import org.apache.spark.SparkConf;
import py4j.GatewayServer;

/**
 * Stands in for livy-repl, the one part of Livy 0.7.1 that is tied to Spark's Scala version. The
 * server loads this class by name. It hands each statement to shell.py and keeps the answer.
 */
public class ReplDriver extends RSCDriver {
  private static final String NO_PYTHON =
      "{\"status\": \"error\", \"ename\": \"InterpreterError\", \"evalue\": \"Fail to start interpreter\"}";

  private final ConcurrentSkipListMap<Integer, Statement> statements = new ConcurrentSkipListMap<>();
  private final AtomicInteger nextId = new AtomicInteger();
  private final ExecutorService oneAtATime = Executors.newSingleThreadExecutor();
  private volatile String state = "starting";
  private GatewayServer gateway;
  private Process shell;

  public ReplDriver(SparkConf conf, RSCConf livyConf) throws Exception {
    super(conf, livyConf);
  }

  @Override
  protected SparkEntries initializeSparkEntries() throws Exception {
    SparkEntries entries = super.initializeSparkEntries();
    String token = UUID.randomUUID().toString();
    gateway = new GatewayServer.GatewayServerBuilder(entries).javaPort(0).authToken(token).build();
    gateway.start();

    String python = conf.get("spark.pyspark.python", System.getenv("PYSPARK_PYTHON"));
    ProcessBuilder launcher = new ProcessBuilder(python, System.getenv("LIVY_SHELL"));
    launcher.environment().putAll(Map.of(
        "PYSPARK_PYTHON", python,
        "PYSPARK_GATEWAY_PORT", String.valueOf(gateway.getListeningPort()),
        "PYSPARK_GATEWAY_SECRET", token));
    try {
      shell = launcher.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException error) {
      error.printStackTrace(); // As in Livy, the session starts, and only its log has the cause.
    }
    announce("idle");
    return entries;
  }

  @Override
  protected void onClientAuthenticated(Rpc client) {
    // Livy 0.7 cancels any call that is under way when the launcher's channel closes, early in the start.
    if (!state.equals("starting")) {
      client.call(new ReplState(state));
    }
  }

  @Override
  protected void shutdownContext() {
    oneAtATime.shutdownNow();
    if (shell != null) {
      shell.destroy();
    }
    if (gateway != null) {
      gateway.shutdown();
    }
    super.shutdownContext();
  }

  public int handle(ChannelHandlerContext context, ReplJobRequest request) {
    Statement statement = new Statement(nextId.getAndIncrement(), request.code, StatementState.Waiting, null);
    statements.put(statement.id, statement);
    statements.headMap(statement.id - livyConf.getInt(RSCConf.Entry.RETAINED_STATEMENTS), true).clear();
    oneAtATime.execute(() -> execute(statement));
    return statement.id;
  }

  public ReplJobResults handle(ChannelHandlerContext context, GetReplJobResults request) {
    Map<Integer, Statement> wanted =
        request.allResults ? statements : statements.subMap(request.from, request.from + request.size);
    return new ReplJobResults(wanted.values().toArray(new Statement[0]));
  }

  private void execute(Statement statement) {
    statement.state.set(StatementState.Running);
    announce("busy");
    statement.output = shell == null ? NO_PYTHON : ask(statement.code);
    if (statement.output == null) {
      announce("error");
      return;
    }
    statement.updateProgress(1);
    statement.state.set(StatementState.Available);
    announce("idle");
  }

  /** The shell's answer as JSON, or null if it has died. */
  private String ask(String code) {
    Writer questions = shell.outputWriter(UTF_8);
    BufferedReader answers = shell.inputReader(UTF_8);
    try {
      questions.write(Base64.getEncoder().encodeToString(code.getBytes(UTF_8)) + "\n");
      questions.flush();
      return answers.readLine();
    } catch (IOException error) {
      return null;
    }
  }

  private void announce(String newState) {
    state = newState;
    broadcast(new ReplState(newState));
  }
}
