<?php

// PHPUnit loads this in place of the project's bootstrap, which Session then loads.

declare(strict_types=1);

require_once __DIR__ . '/runtime.php';
require_once __DIR__ . '/Selection.php';
require_once __DIR__ . '/Server.php';
require_once __DIR__ . '/Session.php';

Cupel\Session::bootstrap();
