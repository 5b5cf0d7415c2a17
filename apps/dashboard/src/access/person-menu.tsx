import { type ReactNode, useState } from 'react';
import type { PassLink, Person } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { ConfirmItem } from '../kit/menu-items.tsx';
import { RowMenu } from '../kit/more-menu.tsx';
import { defineWords } from '../kit/words.ts';
import { HandOver } from './invitations.tsx';
import { type AccessChange, useTokenFate } from './use-token-fate.tsx';

const useWords = defineWords({
  reset: ['Reset the password', '重置密码'],
  resetMeans: [
    'They are signed out at once, their devices are released, and their password and single sign-on stop working. You get a link to hand over, which sets a new password.',
    '对方会立即退出登录，占用的设备会被释放，原密码和单点登录都将失效。你会得到一个用于设置新密码的链接，请转交给对方。',
  ],
  promote: ['Make a farm admin', '设为平台管理员'],
  promoteMeans: [
    'They reach every project, and manage people, hosts, devices and the model. You get a link to hand over, which they accept by signing in.',
    '对方将可访问所有项目，并管理成员、主机、设备和模型。你会得到一个链接，请转交给对方，由对方登录后接受。',
  ],
  demote: ['No longer a farm admin', '取消平台管理员'],
  demoteMeans: ['They keep only the roles that they have in projects.', '对方只保留在各项目中的角色。'],
  leave: ['Take out of this project', '移出此项目'],
  remove: ['Remove from the farm', '从平台移除'],
  removeMeans: [
    'Their access ends at once, and their devices are released. Their work stays.',
    '对方会立即失去访问权限，占用的设备会被释放。其工作内容会保留。',
  ],
});

export function PersonMenu({ person }: { person: Person }): ReactNode {
  const [words, change, farmAdmin] = [useWords(), useTokenFate(), useMay('farm admin')];
  const { id, email } = person;

  const [link, setLink] = useState<PassLink>();
  const reset: AccessChange = (tokens) => farm.people.reset(id, tokens).then(setLink);
  const item = (verb: string, body: string, act: AccessChange, look?: 'red'): ReactNode => (
    <ConfirmItem verb={verb} name={email} body={body} mild={!look} act={() => change(act)} />
  );
  const rank = person.farm_admin ? 'demote' : 'promote';
  return (
    <>
      {link && <HandOver link={link} onClose={() => setLink(undefined)} />}
      <RowMenu name={email}>
        {person.may_reset && item(words.reset, words.resetMeans, reset)}
        {farmAdmin &&
          item(words[rank], words[`${rank}Means`], (tokens) =>
            person.farm_admin
              ? farm.people.change(id, { farm_admin: false }, tokens)
              : farm.people.invite({ email, role: 'viewer', farm_admin: true }).then(setLink),
          )}
        {person.role &&
          !person.farm_admin &&
          item(words.leave, words.removeMeans, (tokens) => farm.people.setRole(id, null, tokens), 'red')}
        {farmAdmin &&
          item(words.remove, words.removeMeans, (tokens) => farm.people.remove(id, tokens), 'red')}
      </RowMenu>
    </>
  );
}
