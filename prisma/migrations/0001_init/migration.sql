-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'tester', 'admin', 'host');

-- CreateEnum
CREATE TYPE "TokenKind" AS ENUM ('api', 'sign_in', 'browser');

-- CreateEnum
CREATE TYPE "Connection" AS ENUM ('online', 'booting', 'offline', 'unauthorized', 'absent');

-- CreateEnum
CREATE TYPE "Driver" AS ENUM ('server', 'shell');

-- CreateEnum
CREATE TYPE "TaskStatus" AS ENUM ('queued', 'running', 'pausing', 'paused', 'finished', 'cancelled');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('passed', 'failed', 'inconclusive', 'blocked');

-- CreateEnum
CREATE TYPE "Receipt" AS ENUM ('done', 'skipped', 'failed', 'unknown', 'not_run');

-- CreateTable
CREATE TABLE "Setting" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Project" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "TokenKind" NOT NULL DEFAULT 'api',
    "role" "Role" NOT NULL,
    "projectId" UUID,
    "hostId" UUID,
    "parentId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Secret" (
    "projectId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Secret_pkey" PRIMARY KEY ("projectId","name")
);

-- CreateTable
CREATE TABLE "Build" (
    "id" UUID NOT NULL,
    "projectId" UUID NOT NULL,
    "sha256" TEXT NOT NULL,
    "app" TEXT NOT NULL,
    "versionCode" INTEGER,
    "versionName" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Build_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Host" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "connectionId" TEXT,
    "seenAt" TIMESTAMPTZ(3),

    CONSTRAINT "Host_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Device" (
    "id" UUID NOT NULL,
    "hostId" UUID NOT NULL,
    "stableId" TEXT NOT NULL,
    "serial" TEXT NOT NULL,
    "connection" "Connection" NOT NULL,
    "model" TEXT,
    "android" TEXT,
    "apiLevel" INTEGER,
    "emulator" BOOLEAN NOT NULL,
    "pool" TEXT NOT NULL,
    "enrolled" BOOLEAN,
    "driver" "Driver",
    "fence" INTEGER NOT NULL DEFAULT 0,
    "busy" BOOLEAN NOT NULL DEFAULT false,
    "leasedAt" TIMESTAMPTZ(3),
    "lostAt" TIMESTAMPTZ(3),

    CONSTRAINT "Device_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Lease" (
    "id" UUID NOT NULL,
    "deviceId" UUID NOT NULL,
    "projectId" UUID NOT NULL,
    "fence" INTEGER NOT NULL,
    "holder" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "attemptId" UUID,
    "lastsUntil" TIMESTAMPTZ(3),
    "tokenId" UUID,
    "idleMs" INTEGER,
    "idleAt" TIMESTAMPTZ(3),

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Task" (
    "id" UUID NOT NULL,
    "number" SERIAL NOT NULL,
    "projectId" UUID NOT NULL,
    "requestId" TEXT,
    "requestHash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "case" JSON NOT NULL,
    "variables" JSON NOT NULL,
    "stepCount" INTEGER NOT NULL,
    "repeatable" BOOLEAN NOT NULL,
    "buildId" UUID,
    "deviceId" UUID,
    "pool" TEXT,
    "minApi" INTEGER,
    "maxApi" INTEGER,
    "priority" INTEGER NOT NULL,
    "submittedBy" TEXT NOT NULL,
    "status" "TaskStatus" NOT NULL DEFAULT 'queued',
    "verdict" "Verdict",
    "reason" TEXT,
    "cancelledBy" TEXT,
    "lastDeviceId" UUID,
    "interactive" BOOLEAN NOT NULL DEFAULT false,
    "queuedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "pausedAt" TIMESTAMPTZ(3),
    "handover" BYTEA,
    "releasedFence" INTEGER,
    "review" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Task_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "id" UUID NOT NULL,
    "taskId" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "deviceId" UUID NOT NULL,
    "driver" "Driver" NOT NULL,
    "claimedBy" TEXT,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "verdict" "Verdict",
    "reason" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "begunAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StepRecord" (
    "attemptId" UUID NOT NULL,
    "index" INTEGER NOT NULL,
    "receipt" "Receipt" NOT NULL,
    "detail" JSONB NOT NULL,
    "tree" TEXT,
    "screenshot" TEXT,

    CONSTRAINT "StepRecord_pkey" PRIMARY KEY ("attemptId","index")
);

-- CreateTable
CREATE TABLE "Guidance" (
    "id" UUID NOT NULL,
    "taskId" UUID NOT NULL,
    "text" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "takenAt" TIMESTAMPTZ(3),

    CONSTRAINT "Guidance_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "number" SERIAL NOT NULL,
    "taskId" UUID NOT NULL,
    "meter" JSONB NOT NULL,
    "detail" TEXT NOT NULL,

    CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("number")
);

-- CreateIndex
CREATE UNIQUE INDEX "Project_name_key" ON "Project"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "Build_projectId_sha256_key" ON "Build"("projectId", "sha256");

-- CreateIndex
CREATE UNIQUE INDEX "Host_name_key" ON "Host"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Device_hostId_stableId_key" ON "Device"("hostId", "stableId");

-- CreateIndex
CREATE UNIQUE INDEX "Lease_deviceId_key" ON "Lease"("deviceId");

-- CreateIndex
CREATE UNIQUE INDEX "Lease_attemptId_key" ON "Lease"("attemptId");

-- CreateIndex
CREATE UNIQUE INDEX "Task_number_key" ON "Task"("number");

-- CreateIndex
CREATE INDEX "Task_projectId_number_idx" ON "Task"("projectId", "number");

-- CreateIndex
CREATE INDEX "Task_status_priority_number_idx" ON "Task"("status", "priority" DESC, "number");

-- CreateIndex
CREATE INDEX "Task_status_queuedAt_idx" ON "Task"("status", "queuedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Task_projectId_requestId_key" ON "Task"("projectId", "requestId");

-- CreateIndex
CREATE INDEX "Attempt_deviceId_idx" ON "Attempt"("deviceId");

-- CreateIndex
CREATE UNIQUE INDEX "Attempt_taskId_number_key" ON "Attempt"("taskId", "number");

-- CreateIndex
CREATE INDEX "Guidance_taskId_idx" ON "Guidance"("taskId");

-- CreateIndex
CREATE INDEX "ModelCall_taskId_number_idx" ON "ModelCall"("taskId", "number");

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Token"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Secret" ADD CONSTRAINT "Secret_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Build" ADD CONSTRAINT "Build_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Device" ADD CONSTRAINT "Device_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_deviceId_fkey" FOREIGN KEY ("deviceId") REFERENCES "Device"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Task" ADD CONSTRAINT "Task_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Task" ADD CONSTRAINT "Task_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "Task"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_deviceId_fkey" FOREIGN KEY ("deviceId") REFERENCES "Device"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StepRecord" ADD CONSTRAINT "StepRecord_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Guidance" ADD CONSTRAINT "Guidance_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "Task"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelCall" ADD CONSTRAINT "ModelCall_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "Task"("id") ON DELETE CASCADE ON UPDATE CASCADE;
