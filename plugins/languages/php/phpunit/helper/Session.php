<?php

declare(strict_types=1);

namespace Cupel;

use PHPUnit\Framework\TestSuite;
use PHPUnit\TextUI;
use Throwable;

/** One run of PHPUnit. Listener or Tracer, by PHPUnit's version, tells it what happens. */
final class Session
{
    private const FRAMEWORK = '/^(PHPUnit|SebastianBergmann)\\\\/i';
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR | E_RECOVERABLE_ERROR;

    /** @var array<string, mixed> See request in command.go. */
    private $request = [];
    /** @var Server */
    private $server;
    /** @var Selection */
    private $selection;
    /** @var string|null */
    private $running;
    /** @var float */
    private $began = 0.0;
    /** @var array<string, true> Which of "failure", "warning" and "done" the run has had. */
    private $had = [];

    public static function bootstrap(): void
    {
        static $session = null;
        $application = self::onStack(TextUI\Command::class) ?? self::onStack(TextUI\Application::class);
        if ($application === null) {
            // A test in a process of its own gets the project's bootstrap alone.
            self::load((string) file_get_contents(__DIR__ . '/bootstrap.path'));
        } elseif ($session === null) {
            $session = new self();
            $session->start($application);
        }
    }

    /** Returns a caller of a class, or an argument of one. */
    public static function onStack(string $class): ?object
    {
        foreach (debug_backtrace() as $frame) {
            foreach (array_merge([$frame['object'] ?? null], array_values($frame['args'] ?? [])) as $value) {
                if ($value instanceof $class) {
                    return $value;
                }
            }
        }
        return null;
    }

    private function start(object $application): void
    {
        $this->read();
        // A cache of compiled code could hide a mutant.
        ini_set('opcache.enable', '0');
        $this->server = new Server($this->request['preload'] ?? []);
        register_shutdown_function([$this, 'shutDown']);
        if ($application instanceof TextUI\Command) {
            require_once __DIR__ . '/Listener.php';
            $configured = Listener::attach($application, $this);
        } else {
            require_once __DIR__ . '/Tracer.php';
            $configured = Tracer::attach($this);
        }
        $script = $this->request['bootstrap'] ?: $configured ?: $this->request['defaultBootstrap'];
        file_put_contents(__DIR__ . '/bootstrap.path', $script === '' ? '' : (string) realpath($script));

        $this->serveAt('started');
        EventLog::$owner = getmypid();
        try {
            self::load($script);
        } catch (Throwable $error) {
            $this->fail('error', get_class($error), $error->getMessage(), self::trace($error));
            throw $error;
        }
    }

    private static function load(string $script): void
    {
        if ($script === '') {
            return;
        }
        if (class_exists(\PHPUnit\Util\FileLoader::class)) {
            // PHPUnit 9 makes the script's variables global.
            \PHPUnit\Util\FileLoader::checkAndLoad($script);
        } else {
            require_once realpath($script) ?: $script;
        }
    }

    private function read(): void
    {
        $this->request = json_decode((string) file_get_contents(__DIR__ . '/request.json'), true);
        EventLog::limit($this->request['stepLimit'], $this->request['depthLimit']);
    }

    private function serveAt(string $point): void
    {
        if ($this->request['serveAt'] === $point) {
            $this->server->serve();
            $this->read();
            EventLog::$owner = getmypid();
        }
    }

    /** The tests are loaded and sorted, and none has run. */
    public function beginSuite(TestSuite $suite): void
    {
        $this->selection = new Selection($suite, $this->request);
        $this->serveAt('loaded');
        if ($this->request['mutant']) {
            define('CUPEL_MUTANT', $this->request['mutant']);
        }
        EventLog::writeTraced('suite', $this->selection->apply($this->request));
    }

    /** @param string $key As Selection::key gives it. */
    public function beginTest(string $key): void
    {
        if ($key === $this->running) {
            return;
        }
        $this->endTest();
        $test = $this->selection->describe($key);
        if ($test !== null) {
            // With a mutant on, only the tests that fail matter.
            if ($this->request['mutant']) {
                EventLog::$pending = $test;
            } else {
                EventLog::writeTraced('start', ['test' => $test]);
            }
            [$this->running, $this->began] = [$key, microtime(true)];
        }
    }

    public function endTest(): void
    {
        if ($this->running !== null) {
            $this->running = null;
            if (EventLog::$pending === null) {
                EventLog::writeTraced('end', ['seconds' => microtime(true) - $this->began]);
            }
            EventLog::$pending = null;
        }
    }

    /**
     * @param string $type "assertion" or "error"
     * @param string $trace Lines of "file:line", innermost first.
     */
    public function fail(string $type, string $class, string $message, string $trace): void
    {
        [$this->had['failure'], $message] = [true, substr($message, 0, 8000)];
        EventLog::write('failure', ['type' => $type, 'class' => $class, 'message' => $message, 'trace' => $trace]);
    }

    public function skip(): void
    {
        $this->had['warning'] = true;
        EventLog::write('skip');
    }

    /** A warning or the like, which fails the run only where the project says so. */
    public function warn(string $message): void
    {
        // A loop may give the same one without end.
        static $last = null;
        $this->had['warning'] = true;
        if ($message !== $last) {
            $last = $message;
            EventLog::write('warning', ['message' => substr($message, 0, 1000)]);
        }
    }

    public function endSuite(): void
    {
        $this->endTest();
        $this->had['done'] = true;
        EventLog::writeTraced('done');
    }

    public function shutDown(): void
    {
        ini_set('memory_limit', '-1');
        $error = error_get_last();
        if ($error !== null && $error['type'] & self::FATAL) {
            $class = $error['type'] & (E_PARSE | E_COMPILE_ERROR) ? 'CompileError' : '';
            $this->fail('fatal', $class, $error['message'], $error['file'] . ':' . $error['line']);
        }
        $loaded = [];
        if ($this->request['listLoaded']) {
            $classes = preg_grep(self::FRAMEWORK, get_declared_classes());
            $loaded = ['files' => get_included_files(), 'classes' => array_values($classes ?: [])];
        }
        unset(EventLog::$entered[0]);
        EventLog::writeTraced('exit', $loaded + ['entered' => array_keys(EventLog::$entered), 'followed' => $this->server->startedNothing()]);
        // The project's shutdown functions and destructors follow, and must report their probes as a child does.
        EventLog::$owner = 0;
        // Taking PHP apart costs more than most trials. It is left to a run of all tests, or where the exit code is in doubt.
        $passed = $this->had === ['done' => true] && $this->request['tests'];
        if ($this->server->isFork() && ($passed || isset($this->had['failure']))) {
            register_shutdown_function([$this->server, 'exitAtOnce'], $passed ? 0 : 1);
        }
    }

    private static function trace(Throwable $error): string
    {
        $lines = $error->getFile() . ':' . $error->getLine();
        foreach ($error->getTrace() as $frame) {
            $lines .= "\n" . ($frame['file'] ?? '') . ':' . ($frame['line'] ?? 0);
        }
        return $lines;
    }
}
