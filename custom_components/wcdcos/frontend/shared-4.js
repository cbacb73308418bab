import{d as j,e as L}from"./shared-5.js";import{f as A}from"./shared-10.js";import{a as g}from"./shared-14.js";import{b as f,h as C}from"./shared-16.js";import{Cb as k,Ja as y,Xa as c,f as h,gb as $,ib as p,lb as d,ob as i,sb as x,va as w}from"./shared-17.js";function H(e){let t=new x(e,["approvals"],async()=>{let{approvals:r}=await p(e.hass,"approvals.list",{});return t.value?.some(({token:s},o)=>r[o]&&r[o].token!==s)&&$(),r});return t}function I(e,t){let{token:r,title:s,message:o,expires_at:l}=t,n=a=>p(e.hass,"approvals.answer",{token:r,approve:a}).then(()=>i(e,a?"Approved.":"Declined."),m=>i(e,d(m)));return c`<div class="item wrap">
    <span style="color: var(--warning-color)">${k(h)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${s&&c`<p><b>${s}</b></p>`}
      <p style="white-space: pre-wrap">${o}</p>
      <p class="muted small">
        ${t.name} · ${A(t.job_id)}${l&&` \xB7 until ${C(e.hass,l)}`}
      </p>
    </div>
    <div class="row" style="margin-inline-start: auto">
      <button class="danger" @click=${()=>n(!1)}>Decline</button>
      <button class="primary" @click=${()=>n(!0)}>Approve</button>
    </div>
  </div>`}var v={retry:{title:"Retry",done:"Retried",icon:w,states:L},cancel:{title:"Cancel",done:"Cancelled",icon:y,states:j}};function O(e){return["retry","cancel"].find(t=>v[t].states.includes(e))}function Q(e){return e.waiting_for.some(({kind:r})=>r==="decision")?["retry","cancel"]:[O(e.state)??[]].flat()}function W(e,t,r,s="job"){let o=async()=>{let n=await p(e.hass,`jobs.${t}`,{job_id:r}),a=Object(n).cancelled===0;i(e,a?`Nothing to cancel: ${r} had already ended, or is cleaning up.`:`${v[t].done} ${r}.`)};if(t==="retry"){o().catch(n=>i(e,d(n)));return}let l=`Cancel ${s} ${r}?`;g(e,{title:l,body:c`<p>The jobs that it started are cancelled too.</p>`,confirm:"Cancel job",danger:!0,submit:o})}function X(e,t,r,s){let{title:o,done:l}=v[t],n=`${o} ${f(e.hass,r,"job")}`;return g(e,{title:`${n}?`,body:c`<p>${t==="retry"?"Jobs that failed because of them run again too.":"The jobs that they started are cancelled too."}</p>`,confirm:n,danger:t==="cancel",async submit(){let a=[];do a.push(await p(e.hass,"jobs.bulk",{action:t,...s,...a.at(-1)?.next}));while(a.at(-1)?.next);let m=u=>f(e.hass,a.reduce((S,D)=>S+D[u],0),"job"),b=a.find(u=>u.reason)?.reason;i(e,`${l} ${m("changed")}.${b?` Left ${m("refused")}: ${b}`:""}`)}})}export{H as a,I as b,v as c,O as d,Q as e,W as f,X as g};
