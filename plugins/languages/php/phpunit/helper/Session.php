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
    /** @var array<string, true> Which of "failure", "remark" and "done" the run has had. */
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
        $this->server = new Server($this->request['preload']);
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

        $this->forkAt('bootstrap');
        Journal::$owner = getmypid();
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
        Journal::$stepLimit = $this->request['stepLimit'] ? Journal::$steps + $this->request['stepLimit'] : PHP_INT_MAX;
    }

    private function forkAt(string $point): void
    {
        if ($this->request['forkAt'] === $point) {
            $this->server->serve();
            $this->read();
            Journal::$owner = getmypid();
        }
    }

    /** The tests are loaded and sorted, and none has run. */
    public function beginSuite(TestSuite $suite): void
    {
        $this->selection = new Selection($suite, $this->request);
        $this->forkAt('suite');
        if ($this->request['switchOn']) {
            define('CUPEL_MUTANT', $this->request['switchOn']);
        }
        Journal::mark('suite', $this->selection->apply($this->request));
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
            if ($this->request['quiet']) {
                Journal::$pending = $test;
            } else {
                Journal::mark('start', ['test' => $test]);
            }
            [$this->running, $this->began] = [$key, microtime(true)];
        }
    }

    public function endTest(): void
    {
        if ($this->running !== null) {
            $this->running = null;
            if (Journal::$pending === null) {
                Journal::mark('end', ['seconds' => microtime(true) - $this->began]);
            }
            Journal::$pending = null;
        }
    }

    /**
     * @param string $type "assertion" or "error"
     * @param string $trace Lines of "file:line", innermost first.
     */
    public function fail(string $type, string $class, string $message, string $trace): void
    {
        [$this->had['failure'], $message] = [true, substr($message, 0, 8000)];
        Journal::write('failure', ['type' => $type, 'class' => $class, 'message' => $message, 'trace' => $trace]);
    }

    public function skip(): void
    {
        $this->had['remark'] = true;
        Journal::write('skip');
    }

    /** A warning or the like, which fails the run only where the project says so. */
    public function remark(string $message): void
    {
        // A loop may give the same one without end.
        static $last = null;
        $this->had['remark'] = true;
        if ($message !== $last) {
            $last = $message;
            Journal::write('remark', ['message' => substr($message, 0, 1000)]);
        }
    }

    public function endSuite(): void
    {
        $this->endTest();
        $this->had['done'] = true;
        Journal::mark('done');
    }

    public function shutDown(): void
    {
        ini_set('memory_limit', '-1');
        $error = error_get_last();
        if ($error !== null && $error['type'] & self::FATAL) {
            $class = $error['type'] & (E_PARSE | E_COMPILE_ERROR) ? 'CompileError' : '';
            $this->fail('fatal', $class, $error['message'], $error['file'] . ':' . $error['line']);
        }
        if ($this->request['survey']) {
            $classes = preg_grep(self::FRAMEWORK, get_declared_classes());
            Journal::mark('survey', ['files' => get_included_files(), 'classes' => array_values($classes ?: [])]);
        }
        unset(Journal::$entered[0]);
        Journal::write('exit', ['entered' => array_keys(Journal::$entered), 'alone' => $this->server->startedNothing()]);
        // Taking PHP apart costs more than most trials. It is left to a run of all tests, or where the exit code is in doubt.
        $passed = $this->had === ['done' => true] && $this->request['tests'] !== [];
        if ($this->server->isFork() && ($passed || isset($this->had['failure']))) {
            register_shutdown_function([$this->server, 'leave'], $passed ? 0 : 1);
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
