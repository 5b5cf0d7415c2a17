-- AlterTable
ALTER TABLE "Exploration" ADD COLUMN     "buildId" UUID;

-- CreateIndex
CREATE INDEX "Exploration_buildId_idx" ON "Exploration"("buildId");

-- AddForeignKey
ALTER TABLE "Exploration" ADD CONSTRAINT "Exploration_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE SET NULL ON UPDATE CASCADE;
