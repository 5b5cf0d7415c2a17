-- AlterTable
ALTER TABLE "Membership" ADD COLUMN     "invitedBy" TEXT,
ADD COLUMN     "inviterId" UUID;

-- AddForeignKey
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_inviterId_fkey" FOREIGN KEY ("inviterId") REFERENCES "Token"("id") ON DELETE SET NULL ON UPDATE CASCADE;
